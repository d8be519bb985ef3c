@import dev.sluice.gateway.admin.dashboard.api.Summary
@import dev.sluice.gateway.admin.dashboard.view.Badge
@import dev.sluice.gateway.admin.dashboard.view.Command
@import dev.sluice.gateway.admin.dashboard.view.Pods
@import dev.sluice.gateway.admin.dashboard.view.Words
@param Pods pods
!{var service = pods.service();}
@template.part.head(service = service, tab = "pods")
@if(pods.all().isEmpty())
  <section id="nothing" class="card empty">
    @template.part.art()
    <h2>No pods</h2>
    <p>${service.summary().state() == Summary.State.ASLEEP ? "It is asleep and costs nothing. The next request wakes it." : "None is running at the moment."}</p>
  </section>
@else
  <div id="list" class="card flush">
    <table class="stacked">
      <thead>
      <tr><th>Pod</th><th>State</th><th>Readiness</th><th class="number">In flight</th><th class="number">Restarts</th><th class="number">Age</th><td></td></tr>
      </thead>
      <tbody>
      @for(var pod : pods.shown())
        <tr id="pod-${pod.name()}">
          <th scope="row">
            <a class="row-link" href="${service.link("/pods/" + pod.name())}">${pod.name()}</a>
            <div class="muted small">@template.part.revision(pod.revision(), service.colour(pod.revision()))</div>
          </th>
          <td class="state">
            @template.part.badge(Badge.of(pod.state()))
            @if(pod.fault() != null)
              <div class="muted small clamp">${pod.fault().message()}</div>
            @endif
          </td>
          <td data-label="Readiness">${Pods.readiness(pod).label()}</td>
          <td class="number" data-label="In flight">${Words.count(pod.inFlight())}</td>
          <td class="number" data-label="Restarts">${pod.restarts()}</td>
          <td class="number" data-label="Age">${Words.age(pod.createdAt())}</td>
          <td class="number">@template.part.command(service = service, command = Command.REPLACE, target = pod.name(), css = "slim")</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
  @if(pods.all().size() > Pods.MOST_SHOWN)
    <p class="muted">These are ${Pods.MOST_SHOWN} of ${Words.count(pods.all().size(), "pod")}, those in trouble first.</p>
  @endif
@endif
