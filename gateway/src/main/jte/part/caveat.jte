@import dev.sluice.gateway.admin.dashboard.api.Traffic
@param Traffic traffic

@if(traffic == null)
  <p id="caveat" class="notice warn">The autoscaler doesn't answer. Traffic figures are missing, and pod counts are its last word.</p>
@elseif(traffic.caveat() != null)
  <p id="caveat" class="notice warn">${traffic.caveat()}</p>
@endif
