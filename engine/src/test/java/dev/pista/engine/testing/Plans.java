package dev.pista.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.plan.Step;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.List;
import java.util.Set;

/** Plans a schema text against a test's database, with every drop allowed. */
public final class Plans {
    public static final Scope PUBLIC = Scope.of(List.of("public"), Set.of(Scope.Managed.ROUTINES));

    private Plans() {}

    public static PlanOptions options(PlanOptions.Switch... switches) {
        return new PlanOptions(PUBLIC, DropKind.all(), Set.of(), Set.of(switches));
    }

    public static ParsedFiles parse(String schema) {
        return new SchemaParser().parse(List.of(new SourceFile("schema.sql", schema)), PUBLIC.searchPath());
    }

    public static Plan of(TestDatabase database, String schema, PlanOptions.Switch... switches) {
        try (PlanningSession session = PlanningSession.open(database.target(), PUBLIC, new Cancellation())) {
            return session.plan(parse(schema), options(switches));
        }
    }

    /** The one step whose SQL holds the text. */
    public static Step step(Plan plan, String text) {
        List<Step> steps =
                plan.steps().stream().filter(step -> step.sql().contains(text)).toList();
        assertThat(steps).as("steps with " + text).hasSize(1);
        return steps.get(0);
    }

    public static Step guarded(Step step, List<String> guards) {
        return new Step(
                step.action(),
                step.sql(),
                step.reason(),
                step.subject(),
                step.position(),
                step.role(),
                step.group(),
                step.searchPath(),
                step.check(),
                guards,
                step.impact(),
                step.cautions(),
                step.onlineEdit(),
                step.rewrite());
    }
}
