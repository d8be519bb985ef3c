@import dev.sluice.gateway.admin.dashboard.view.Badge
@import dev.sluice.gateway.admin.dashboard.view.ServiceView
@import dev.sluice.gateway.admin.dashboard.view.Words
@import java.util.List
@param ServiceView service
@param String tab
@param boolean withMessage = true
!{var summary = service.summary();}
!{var activity = service.activity();}
!{var recent = activity == null ? null : activity.recent();}
<header id="head" class="head">
  <div>
    <nav class="crumbs" aria-label="Breadcrumb"><a href="/ui/">Services</a> / <a href="/ui/?q=${summary.namespace()}/">${summary.namespace()}</a></nav>
    <div class="title"><h1>${summary.name()}</h1><span role="status">@template.part.badge(service.badge())</span></div>
    <a class="url" href="${summary.url()}" rel="noreferrer">${summary.url()}</a>
  </div>
  @if(!tab.equals("manifest"))
    <dl class="stats">
      <div><dt>Requests/s</dt><dd>${activity == null ? Words.NONE : Words.number(activity.requestsPerSecond())}</dd></div>
      <div title="Of the last 30 seconds"><dt>Errors</dt><dd class="${activity != null && activity.isFailing() ? "alarm" : ""}">${recent == null ? Words.NONE : Words.percent(activity.errorShare())}</dd></div>
      <div title="Of the last 30 seconds"><dt>p50</dt><dd>${Words.millis(recent == null ? null : recent.p50Millis())}</dd></div>
      <div title="Of the last 30 seconds"><dt>p99</dt><dd>${Words.millis(recent == null ? null : recent.p99Millis())}</dd></div>
      <div><dt>Waiting</dt><dd>${activity == null ? Words.NONE : Words.count(activity.waiting())}</dd></div>
      <div><dt>Pods ready</dt><dd>${summary.readyPods()}<small> of ${summary.wantedPods()}</small></dd></div>
    </dl>
  @endif
</header>
<nav id="tabs" class="tabs" aria-label="Service">
  @for(String each : List.of("now", "pods", "revisions", "timeline", "manifest"))
    <a href="${service.link(each.equals("now") ? "" : "/" + each)}" aria-current="${each.equals(tab) ? "page" : null}">${Words.capital(each)}</a>
  @endfor
</nav>
@template.part.caveat(service.traffic())
@if(withMessage && summary.message() != null)
  <p id="message" class="notice ${Badge.of(summary.state()).tone().css()}">${summary.message()}</p>
@endif
