@import dev.sluice.gateway.admin.dashboard.view.Command
@import dev.sluice.gateway.admin.dashboard.view.Now
@import dev.sluice.gateway.admin.dashboard.view.Words
@param Now now
!{var service = now.service();}
!{var summary = service.summary();}
@template.part.head(service = service, tab = "now", withMessage = !now.isToldByRollout())
@if(now.rollout() != null && now.rollout().isNews(summary))
  @template.part.rollout(service, now.rollout())
@endif
<div id="answers" class="columns">
  <section id="traffic" class="card" aria-labelledby="traffic-title">
    <h2 id="traffic-title">Where traffic goes</h2>
    @template.part.bar(service.split(summary.traffic()))
    <table class="tight">
      <thead><tr><th>Revision</th><th class="number">Share</th><th class="number">Requests/s</th><th class="number">Pods ready</th></tr></thead>
      <tbody>
      @for(var share : summary.inUse())
        <tr>
          <th scope="row">
            @template.part.revision(share.name(), service.colour(share.name()))
            @for(String tag : share.tags())<span class="tag">${tag}</span>@endfor
          </th>
          <td class="number"><b>${share.percent()}%</b></td>
          <td class="number">${now.rate(share)}</td>
          <td class="number">${share.readyPods()}<span class="muted"> of ${share.wantedPods()}</span></td>
        </tr>
      @endfor
      </tbody>
    </table>
    @if(now.rollout() != null && !now.rollout().isNews(summary))
      !{var last = now.rollout().rollout();}
      !{String back = now.rollout().undoTo(summary);}
      <footer class="spread">
        <p class="muted small"><b>Rollout ${last.number()} ended @template.part.ago(last.endedAt())</b><br>${last.message()}</p>
        @if(back != null)
          @template.part.command(service = service, command = Command.UNDO, target = back, css = "slim")
        @endif
        @if(summary.overruled())
          @template.part.command(service = service, command = Command.RETRY, target = "" + last.number(), css = "slim")
        @endif
      </footer>
    @endif
  </section>
  <section id="why" class="card" aria-labelledby="why-title">
    <h2 id="why-title">Why this many pods</h2>
    @for(var share : summary.inUse())
      !{var decision = now.decision(share);}
      <div id="why-${share.name()}" class="reason">
        <p class="pods"><b>${decision == null ? share.wantedPods() : decision.pods()}</b></p>
        <div>
          <p class="because">${decision == null ? "The autoscaler has not said why." : Words.capital(decision.because())}</p>
          <p class="muted small">
            @template.part.revision(share.name(), service.colour(share.name()))
            · ${Now.bounds(share)}
            @if(share.overridden())<span class="tag warn">overridden</span>@endif
          </p>
        </div>
        <div class="actions">
          @if(share.overridden())
            @template.part.command(service = service, command = Command.LIFT, target = share.name(), label = "Lift", css = "slim")
          @endif
          @template.part.command(service = service, command = Command.SCALE, target = share.name(), css = "slim")
        </div>
      </div>
    @else
      <p class="muted">No revision has traffic or pods.</p>
    @endfor
  </section>
</div>
<section id="history" aria-labelledby="history-title">
  <div class="spread section">
    <h2 id="history-title">Over time</h2>
    <nav class="segments" aria-label="Time range">
      @for(var range : Now.Range.ALL)
        <a href="?range=${range.key()}" aria-current="${range.equals(now.range()) ? "true" : null}" data-in-place>${range.key()}</a>
      @endfor
    </nav>
  </div>
  <div id="charts" class="charts" data-keep>
    <p id="charts-stale" class="notice warn" hidden></p>
    <figure class="card wide" data-chart="traffic"><figcaption>Traffic <span>requests a second, by revision</span></figcaption></figure>
    <figure class="card wide" data-chart="pods"><figcaption>Pods <span>demand against wanted and ready</span></figcaption></figure>
    <figure class="card" data-chart="latency"><figcaption>Latency <span>p99, and p50 dashed</span></figcaption></figure>
    <figure class="card" data-chart="errors"><figcaption>Errors <span>share of requests</span></figcaption></figure>
    <figure class="card" data-chart="waiting"><figcaption>Waiting <span>most requests at once</span></figcaption></figure>
  </div>
</section>
