package dev.pista.app.cli;

import dev.pista.engine.explain.Hazards;
import dev.pista.engine.model.Declarations;
import dev.pista.engine.plan.Plan;
import dev.pista.engine.project.Config;
import dev.pista.engine.project.ConfigKey;
import dev.pista.engine.project.DesiredSchema;
import dev.pista.engine.report.PreSql;
import dev.pista.engine.session.PlanningSession;
import dev.pista.engine.text.SourceFile;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;

/** {@code pista apply} */
final class ApplyCommand implements Command {
    @Override
    public String name() {
        return "apply";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                OptionGroups.CONNECTION,
                OptionGroups.SCOPE,
                OptionGroups.NAMING,
                OptionGroups.PLANNING,
                OptionGroups.CHECKING,
                OptionGroups.PRE_SQL,
                OptionGroups.APPLYING);
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        List<SourceFile> files = invocation.readFiles();
        PreSql preSql = invocation.preSql();
        DesiredSchema desired = invocation.parse(files);
        return new ApplyPrinter(invocation, invocation.config())
                .apply(preSql, connection -> plan(connection, desired, invocation));
    }

    private static Plan plan(Connection connection, DesiredSchema desired, Invocation invocation) {
        Config config = invocation.config();
        try (PlanningSession session = PlanningSession.on(connection, config.scope())) {
            Declarations declarations = desired.declarations(session);
            Plan plan = session.planForApply(declarations, config.planOptions());
            invocation.output().warnings(plan.warnings());
            Optional<Hazards.Refusal> refusal = Hazards.refused(
                    plan,
                    config.refusedHazards(),
                    declarations,
                    session.snapshot().schema());
            if (refusal.isPresent()) {
                throw RefusedException.listing(plan, refusal.get());
            }
            return plan;
        }
    }
}
