@import dev.sluice.gateway.admin.dashboard.view.Words
@import java.time.Instant
@param Instant time
<time datetime="${time.toString()}">${Words.age(time)} ago</time>
