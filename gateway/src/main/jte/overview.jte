@import dev.sluice.gateway.admin.dashboard.api.Summary
@import dev.sluice.gateway.admin.dashboard.view.Badge
@import dev.sluice.gateway.admin.dashboard.view.Overview
@import dev.sluice.gateway.admin.dashboard.view.ServiceView
@import dev.sluice.gateway.admin.dashboard.view.Split
@import dev.sluice.gateway.admin.dashboard.view.Words
@param Overview overview
!{var query = overview.query();}
!{boolean none = overview.count(Overview.Show.ALL) == 0 && query.search().isEmpty();}
@if(none)
  <section class="empty">
    @template.part.art()
    <h1>No services yet</h1>
    @if(overview.mayDeploy())
      <p>Paste a Knative Service as it is, or run <code>sluice apply -f service.yaml</code>. It shows up here at once.</p>
      <a class="button primary" href="/ui/deploy">Deploy a service</a>
    @else
      <p>Nothing is deployed in the namespaces that your token may read.</p>
    @endif
  </section>
@else
  <header id="head" class="head">
    <div>
      <h1>Services</h1>
      <p class="muted">${overview.headline()}</p>
    </div>
    <form class="actions search" role="search" action="/ui/">
      <input type="hidden" name="show" value="${query.show().key()}">
      <input id="search" type="search" name="q" value="${query.search()}" maxlength="130" aria-label="Search services"
             aria-keyshortcuts="/" placeholder="Search by name or namespace" autocomplete="off" spellcheck="false" data-keep>
      <kbd aria-hidden="true">/</kbd>
      @if(overview.mayDeploy())
        <a class="button primary" href="/ui/deploy">Deploy</a>
      @endif
    </form>
  </header>
  <nav id="tabs" class="tabs" aria-label="State">
    @for(var show : Overview.Show.values())
      <a href="${query.link(show, 1)}" aria-current="${show == query.show() ? "page" : null}">${show.label}
        <span class="count${show == Overview.Show.TROUBLE && overview.count(show) > 0 ? " bad" : ""}">${Words.count(overview.count(show))}</span></a>
    @endfor
  </nav>
  @template.part.caveat(overview.traffic())
  @if(overview.ranking().items().isEmpty())
    <section id="nothing" class="card empty">
      <h2>${query.search().isEmpty() ? "None right now" : "No service matches “" + query.search() + "”"}</h2>
      <a href="/ui/">Show all services</a>
    </section>
  @else
    <div id="list" class="card flush">
      <table class="services stacked">
        <thead>
        <tr>
          <th>Service</th><th>State</th><th class="number">Requests/s</th><th class="number">Errors</th>
          <th class="number">p50</th><th class="number">p99</th><th class="number">Pods</th><th>Traffic and rollout</th>
        </tr>
        </thead>
        <tbody>
        @for(var service : overview.ranking().items())
          !{var activity = overview.activityOf(service);}
          !{var recent = activity.recent();}
          !{var split = Split.of(service, service.traffic());}
          <tr id="service-${service.id().toString()}" class="${service.state() == Summary.State.ASLEEP ? "asleep" : ""}">
            <th scope="row"><a class="row-link" href="${ServiceView.link(service.id())}">${service.name()}</a><div class="muted small">${service.namespace()}</div></th>
            <td class="state">
              @template.part.badge(Badge.of(service.state()))
              @if(service.message() != null)
                <div class="muted small clamp">${service.message()}</div>
              @endif
            </td>
            <td class="number" data-label="Req/s">${overview.traffic() == null ? Words.NONE : Words.number(activity.requestsPerSecond())}</td>
            <td class="number${activity.isFailing() ? " alarm" : ""}" data-label="Errors">${recent == null ? Words.NONE : Words.percent(activity.errorShare())}</td>
            <td class="number" data-label="p50">${Words.millis(recent == null ? null : recent.p50Millis())}</td>
            <td class="number" data-label="p99">${Words.millis(recent == null ? null : recent.p99Millis())}</td>
            <td class="number" data-label="Pods">${service.readyPods()}@if(service.wantedPods() != service.readyPods())<span class="muted"> of ${service.wantedPods()}</span>@endif</td>
            <td class="traffic">
              @template.part.bar(split)
              <div class="muted small clamp">@if(service.rollout() != null)<b>${Badge.of(service.rollout().phase(), service.rollout().hold()).label()}:</b> @endif${split.briefly(service)}</div>
            </td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    @if(query.page() > 1 || overview.hasNextPage())
      <nav id="pages" class="actions pages" aria-label="Pages">
        <span class="muted">${Words.count(query.skip() + 1)} to ${Words.count(query.skip() + overview.ranking().items().size())} of ${Words.count(overview.count(query.show()))}</span>
        @if(query.page() > 1)
          <a class="button" href="${query.link(query.show(), query.page() - 1)}">Previous</a>
        @endif
        @if(overview.hasNextPage())
          <a class="button" href="${query.link(query.show(), query.page() + 1)}">Next</a>
        @endif
      </nav>
    @endif
  @endif
@endif
