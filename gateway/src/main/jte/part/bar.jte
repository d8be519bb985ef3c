@import dev.sluice.gateway.admin.dashboard.view.Split
@param Split split
<svg class="bar" role="img" aria-label="${split.words()}">
  @for(var part : split.parts())
    <rect class="${part.colour()}" x="${part.from()}%" width="${part.percent()}%" height="100%"></rect>
  @endfor
</svg>
