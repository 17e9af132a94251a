package dev.pista.app.ui.plan;

/** Why the plan pane shows what it does. */
enum PlanStatus {
    NO_PROJECT("No project is open"),
    NO_FILES("The project has no SQL files"),
    NO_TARGET("No database is chosen"),
    READING("The database is being read"),
    UNREADABLE("The database could not be read"),
    FAILED("Planning failed"),
    ERRORS("The files have errors"),
    PLANNING("The plan is being brought up to date"),
    READY("");

    private final String whyNoPlan;

    PlanStatus(String whyNoPlan) {
        this.whyNoPlan = whyNoPlan;
    }

    String whyNoPlan() {
        return whyNoPlan;
    }
}
