package dev.pista.app.ui.jobs;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.workflow.preflight.CheckResults;
import java.util.function.UnaryOperator;
import javafx.beans.Observable;
import javafx.collections.FXCollections;
import javafx.collections.ObservableMap;

/** What checks have shown about each database. Closing their tab or changing the target forgets none of it. */
public final class PlanChecks {
    private final ObservableMap<String, CheckResults> byDatabase = FXCollections.observableHashMap();

    public CheckResults of(Target target) {
        return byDatabase.getOrDefault(target.describe(), CheckResults.NONE);
    }

    public void update(Target target, UnaryOperator<CheckResults> change) {
        byDatabase.put(target.describe(), change.apply(of(target)));
    }

    public Observable changes() {
        return byDatabase;
    }
}
