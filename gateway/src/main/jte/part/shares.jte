@import dev.sluice.gateway.admin.dashboard.view.Split
@param String label
@param Split split
<dt>${label}</dt>
<dd>@template.part.bar(split)</dd>
<dd class="small" aria-hidden="true">@for(var part : split.parts())@template.part.revision(part.percent() + "%", part.colour())@endfor</dd>
