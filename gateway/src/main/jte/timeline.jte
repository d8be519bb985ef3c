@import dev.sluice.gateway.admin.dashboard.view.Badge
@import dev.sluice.gateway.admin.dashboard.view.Timeline
@param Timeline timeline
!{var service = timeline.service();}
@template.part.head(service = service, tab = "timeline")
<div id="story" class="columns uneven">
  <section class="card" aria-labelledby="events-title">
    <h2 id="events-title">Events and scaling decisions</h2>
    <ol class="timeline">
      @for(var entry : timeline.entries())
        <li class="${entry.kind().tone().css()}">
          <time class="muted small" datetime="${entry.at().toString()}" data-clock>${entry.at().toString()}</time>
          <div>
            <b>${entry.kind().label()}</b>
            <p>${entry.message()}@if(entry.actor() != null && !entry.message().startsWith(entry.actor() + " "))<span class="tag">by ${entry.actor()}</span>@endif</p>
          </div>
        </li>
      @endfor
    </ol>
  </section>
  <section class="card" aria-labelledby="rollouts-title">
    <h2 id="rollouts-title">Rollouts</h2>
    @for(var rollout : timeline.rollouts())
      <article class="past">
        <div class="title">
          <h3>Rollout ${rollout.number()}</h3>
          @template.part.badge(Badge.of(rollout.phase(), rollout.hold()))
          <span class="muted small">@template.part.ago(rollout.startedAt())</span>
        </div>
        <p class="small">Toward ${service.split(rollout.intended()).words()}</p>
        <p class="muted small">${rollout.message()}</p>
      </article>
    @else
      <p class="muted">None yet. The next change of the template or of traffic starts one.</p>
    @endfor
  </section>
</div>
