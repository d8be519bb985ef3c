@import dev.sluice.gateway.admin.dashboard.view.Badge
@param Badge badge
<span class="badge ${badge.tone().css()}">${badge.label()}</span>
