@import dev.sluice.gateway.admin.dashboard.view.Command
@import dev.sluice.gateway.admin.dashboard.view.Confirmation
@import dev.sluice.gateway.admin.dashboard.view.Split
@param Confirmation asked
!{var command = asked.command();}
!{var split = Split.of(asked.service(), asked.service().traffic());}
<form hx-post="${Confirmation.link(asked.service().id(), command, asked.target())}" hx-target="#dialog" hx-sync="this:drop">
  <p class="muted small">${asked.service().id().toString()}</p>
  <h2 id="question">${command.question(asked.target())}</h2>
  <p id="consequence">${command.consequence}</p>
  @if(command == Command.SCALE)
    <div class="fields">
      @for(String field : Confirmation.BOUNDS)
        <div>
          <label for="${field}">${field.equals("minScale") ? "Least pods" : "Most pods, or 0 for no limit"}</label>
          <input id="${field}" name="${field}" inputmode="numeric" autocomplete="off" value="${asked.fields().get(field)}"
                 aria-invalid="${asked.faultOf(field) != null}" aria-describedby="${field}-fault">
          <p id="${field}-fault" class="fault" role="alert">${asked.faultOf(field)}</p>
        </div>
      @endfor
    </div>
  @elseif(command != Command.LIFT && command != Command.REPLACE)
    <div>@template.part.bar(split)<p class="muted small">Now: ${split.words()}</p></div>
  @endif
  @if(asked.otherFault() != null)
    <p class="notice bad" role="alert">${asked.otherFault()}</p>
  @endif
  <div class="actions">
    <button type="button" data-close autofocus="${command != Command.SCALE}">Cancel</button>
    <button class="${command.isDrastic() ? "primary danger" : "primary"}">${command.label}</button>
  </div>
</form>
