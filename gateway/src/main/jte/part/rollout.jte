@import dev.sluice.gateway.admin.dashboard.view.Badge
@import dev.sluice.gateway.admin.dashboard.view.Command
@import dev.sluice.gateway.admin.dashboard.view.RolloutView
@import dev.sluice.gateway.admin.dashboard.view.ServiceView
@import dev.sluice.gateway.admin.dashboard.view.Words
@import java.util.List
@param ServiceView service
@param RolloutView view
!{var rollout = view.rollout();}
!{var canary = rollout.canary();}
!{var effective = service.split(rollout.effective() == null ? service.summary().traffic() : rollout.effective());}
!{var intended = service.split(view.intended());}
<section id="rollout" class="card rollout ${view.badge().tone().css()}" aria-labelledby="rollout-title">
  <div class="spread">
    <div>
      <div class="title">
        <h2 id="rollout-title">Rollout ${rollout.number()}</h2>
        @template.part.badge(view.badge())
        @if(canary != null)
          <span class="small">@template.part.revision(canary.revision(), service.colour(canary.revision())) <span class="muted">to replace</span> @template.part.revision(canary.stable(), service.colour(canary.stable()))</span>
        @endif
        <span class="muted small">began @template.part.ago(rollout.startedAt())</span>
      </div>
      <p class="because">${view.sentence()}</p>
    </div>
    <div class="actions">
      @for(var command : view.commands(service.summary()))
        @template.part.command(service = service, command = command, target = "" + rollout.number(),
            css = command.isDrastic() ? "danger" : command == Command.RESUME ? "primary" : "")
      @endfor
    </div>
  </div>
  <div class="halves">
    <div>
      @if(canary != null)
        <ol class="steps" aria-label="Steps">
          @for(var step : view.steps(canary))
            <li class="${step.state()}" aria-current="${step.state().equals("current") ? "step" : null}"><b>${step.percent()}%</b> <span>${step.note()}</span></li>
          @endfor
        </ol>
      @endif
      <dl class="shares">
        @template.part.shares("Intended", intended)
        @template.part.shares("Effective", effective)
      </dl>
    </div>
    @if(canary != null)
      <div id="evidence">
        <div class="title"><h3>Canary against stable</h3>@template.part.badge(Badge.of(canary.verdict()))</div>
        <table class="tight evidence">
          <thead>
          <tr>
            <td></td>
            <th class="number" title="${canary.revision()}">@template.part.revision("Canary", service.colour(canary.revision()))</th>
            <th class="number" title="${canary.stable()}">@template.part.revision("Stable", service.colour(canary.stable()))</th>
            <th title="How many times likelier these answers are from a worse canary than from an equal one, and how many it takes to roll back">Evidence of harm</th>
          </tr>
          </thead>
          <tbody>
          @for(var evidence : RolloutView.evidence(canary))
            <tr>
              <th scope="row" title="${evidence.counts()}">${evidence.label()}</th>
              @for(var count : List.of(evidence.test().canary(), evidence.test().stable()))
                <td class="number">
                  @if(count.all() == 0)
                    <span class="muted">${Words.NONE}</span>
                  @else
                    <b>${Words.percent(count.share())}</b> <span class="muted small">${Words.count(count.bad())}/${Words.count(count.all())}</span>
                  @endif
                </td>
              @endfor
              <td class="weight">
                <svg class="bar" aria-hidden="true"><rect class="${evidence.weight() < 1 ? "warn" : "bad"}" width="${Math.round(100 * evidence.weight())}%" height="100%"></rect></svg>
                <span class="muted small">${evidence.ratio()}</span>
              </td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
  </div>
</section>
