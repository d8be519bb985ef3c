@import dev.sluice.gateway.admin.dashboard.view.Command
@import dev.sluice.gateway.admin.dashboard.view.Confirmation
@import dev.sluice.gateway.admin.dashboard.view.ServiceView
@param ServiceView service
@param Command command
@param String target
@param String label = null
@param String css = ""
@if(service.mayDeploy())
  <button id="${command.key()}-${target}" class="${css}" type="button" aria-haspopup="dialog"
          hx-get="${Confirmation.link(service.summary().id(), command, target)}" hx-target="#dialog">${label == null ? command.label : label}</button>
@endif
