@import dev.sluice.gateway.admin.dashboard.view.Badge
@import dev.sluice.gateway.admin.dashboard.view.Command
@import dev.sluice.gateway.admin.dashboard.view.PodView
@import dev.sluice.gateway.admin.dashboard.view.Words
@param PodView view
!{var service = view.service();}
!{var pod = view.pod();}
@template.part.head(service = service, tab = "pods", withMessage = false)
<section id="pod" class="card">
  <div class="spread">
    <div>
      <div class="title"><h2>${view.name()}</h2>@template.part.badge(badge = pod == null ? new Badge("Gone", Badge.Tone.QUIET) : Badge.of(pod.state()))</div>
      @if(pod == null)
        <p class="muted">The service has no such pod now.</p>
      @else
        <p class="muted small">
          @template.part.revision(pod.revision(), service.colour(pod.revision()))
          · ${pod.address() == null ? "no address yet" : pod.address()} · ${Words.count(pod.inFlight())} in flight
          · ${Words.count(pod.restarts(), "restart")} · made @template.part.ago(pod.createdAt())
        </p>
      @endif
    </div>
    @if(pod != null)
      @template.part.command(service = service, command = Command.REPLACE, target = pod.name())
    @endif
  </div>
  @if(pod != null)
    @if(pod.fault() != null)
      <p class="notice bad"><b>${pod.fault().reason()}:</b> ${pod.fault().message()}</p>
    @endif
    <table class="tight">
      <thead><tr><th>Probe</th><th>Container</th><th>Check</th><th>Result for the pod</th></tr></thead>
      <tbody>
      @for(var probe : view.probes(pod))
        <tr><th scope="row">${Words.capital(probe.kind())}</th><td>${probe.container()}</td><td><code>${probe.check()}</code></td><td>@template.part.badge(probe.result())</td></tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
<section id="log-card" class="card" aria-labelledby="log-title">
  <div class="spread">
    <h2 id="log-title">Log</h2>
    @if(view.containers().size() > 1)
      <nav class="segments" aria-label="Container">
        @for(String container : view.containers())
          <a href="?container=${container}" aria-current="${container.equals(view.container()) ? "true" : null}">${container}</a>
        @endfor
      </nav>
    @endif
  </div>
  @if(service.mayDeploy())
    <p id="log-state" class="muted small" data-keep>Reading…</p>
    <pre id="log" class="code log" tabindex="0" role="region" aria-label="Log lines" data-source="${view.logs()}" data-keep></pre>
  @else
    <p class="muted">A log may hold secrets, so only a deployer may read it.</p>
  @endif
</section>
