package dev.pista.app.ui.plan;

/** Under which headings a plan's items are listed. */
public enum Grouping {
    RISK("By risk"),
    TABLE("By table"),
    FILE("By file"),
    ORDER("In order");

    private final String label;

    Grouping(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
