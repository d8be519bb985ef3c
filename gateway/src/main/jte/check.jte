@import dev.sluice.gateway.admin.dashboard.view.Editor
@param Editor.Check check
@if(check.refusal() != null)
  <div class="faults">
    @for(var fault : check.faults())
      <p class="notice bad" data-line="${fault.line()}">@if(fault.line() > 0)<span class="place">Line ${fault.line()}: </span>@endif<code>${fault.field()}</code> ${fault.message()}</p>
    @endfor
  </div>
@else
  <div class="accepted">
    <p class="notice good">The dry run passed.</p>
    @template.part.changes(check)
  </div>
  @if(check.asking())
    <dialog class="roomy" aria-labelledby="deploy-question">
      <div>
        <h2 id="deploy-question">Deploy this manifest?</h2>
        @template.part.changes(check)
        <div class="actions">
          <button type="button" data-close autofocus>Cancel</button>
          <button class="primary" name="step" value="apply">Deploy</button>
        </div>
      </div>
    </dialog>
  @endif
@endif
