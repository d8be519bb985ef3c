package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.gateway.admin.access.Caller;
import gg.jte.Content;
import org.jspecify.annotations.Nullable;

/**
 * The frame around a page.
 *
 * @param caller null before signing in
 * @param live the page's own address also streams its changes
 */
public record Window(String title, @Nullable Caller caller, boolean live, Content main) {}
