package dev.pista.app.ui.review;

import dev.pista.app.ui.plan.PlanCommands;
import dev.pista.app.ui.shell.Shell;

/** What the panes of the view share. */
record ReviewParts(
        Shell shell, ReviewViewModel model, Reviews reviews, ReviewCommands commands, PlanCommands planCommands) {}
