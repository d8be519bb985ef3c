@import dev.sluice.gateway.admin.dashboard.api.Api
@import dev.sluice.gateway.admin.dashboard.view.Badge
@import dev.sluice.gateway.admin.dashboard.view.Command
@import dev.sluice.gateway.admin.dashboard.view.Diff
@import dev.sluice.gateway.admin.dashboard.view.Manifests
@import dev.sluice.gateway.admin.dashboard.view.Revisions
@import dev.sluice.gateway.admin.dashboard.view.Split
@param Revisions revisions
!{var service = revisions.service();}
!{var chosen = revisions.chosen();}
@template.part.head(service = service, tab = "revisions")
<div id="list" class="card flush">
  <table class="stacked">
    <thead>
    <tr><th>Revision</th><th>State</th><th class="number">Traffic</th><th class="number">Pods</th><th>Made</th><td></td></tr>
    </thead>
    <tbody>
    @for(var revision : revisions.all())
      <tr id="revision-${revision.name()}" aria-current="${revision == chosen ? "true" : null}">
        <th scope="row">
          <a class="row-link" href="?to=${revision.name()}#changes">@template.part.revision(revision.name(), Split.colour(revision.generation()))</a>
          @for(String tag : revisions.tagsOf(revision))<span class="tag">${tag}</span>@endfor
          @if(revisions.wasRolledBack(revision))<span class="tag warn">rolled back</span>@endif
          <div class="muted small clamp">${Revisions.images(revision)}</div>
        </th>
        <td class="state">
          @template.part.badge(Badge.of(revision.ready()))
          @if(revision.ready().message() != null)
            <div class="muted small clamp">${revision.ready().message()}</div>
          @endif
        </td>
        <td class="number" data-label="Traffic">${revisions.percentOf(revision)}%</td>
        <td class="number" data-label="Pods">${revisions.podsOf(revision)}</td>
        <td data-label="Made">@template.part.ago(revision.metadata().creationTimestamp()) <span class="muted">by ${revision.creator()}</span></td>
        <td class="number">
          @if(revisions.mayGetAllTraffic(revision))
            @template.part.command(service = service, command = Command.UNDO, target = revision.name(), label = "Send traffic here", css = "slim")
          @endif
        </td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
@if(revisions.all().size() == Api.MOST_LISTED)
  <p class="muted">These are the newest ${Api.MOST_LISTED}.</p>
@endif
<section id="changes" class="card" aria-labelledby="changes-title">
  @if(revisions.base() == null)
    <h2 id="changes-title">The template of ${chosen.name()}</h2>
    <pre class="code" tabindex="0">${Manifests.templateOf(chosen)}</pre>
  @else
    !{var diff = Diff.between(Manifests.templateOf(revisions.base()), Manifests.templateOf(chosen));}
    <div class="spread">
      <h2 id="changes-title">What changed in ${chosen.name()}</h2>
      <form class="actions" action="#changes">
        <input type="hidden" name="to" value="${chosen.name()}">
        <label class="muted" for="from">against</label>
        <select id="from" name="from" data-keep>
          @for(var revision : revisions.all())
            <option selected="${revision == revisions.base()}">${revision.name()}</option>
          @endfor
        </select>
        <button>Compare</button>
      </form>
    </div>
    @if(diff.rows().isEmpty())
      <p class="muted">${service.mayDeploy() ? "The templates are the same." : "The templates are the same, apart from any values that are hidden from viewers."}</p>
    @else
      @template.part.diff(diff)
    @endif
  @endif
</section>
