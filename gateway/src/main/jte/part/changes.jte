@import dev.sluice.gateway.admin.dashboard.view.Editor
@import dev.sluice.gateway.admin.dashboard.view.Words
@param Editor.Check check
@for(var change : check.changes())
  <p>${change.words()}</p>
  @if(!change.diff().rows().isEmpty())
    @template.part.diff(change.diff())
  @endif
@endfor
@if(check.more() > 0)
  <p>And applies ${Words.count(check.more(), "more service")}.</p>
@endif
