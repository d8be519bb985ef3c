@import dev.sluice.gateway.admin.dashboard.view.Page
@param Page.Problem problem
<section class="empty">
  @template.part.art()
  <h1>${problem.heading()}</h1>
  <p>${problem.detail()}</p>
  @if(problem.passing())
    <p>Services that are running keep serving.</p>
  @endif
  <a class="button" href="/ui/">All services</a>
</section>
