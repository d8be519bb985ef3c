@import dev.sluice.gateway.admin.dashboard.view.Diff
@param Diff diff
<div class="diff code" tabindex="0" role="group" aria-label="Differences">
  @for(var row : diff.rows())
    <div class="${row.kind()}">${row.sign()} ${row.text()}</div>
  @endfor
</div>
