package dev.pista.app.cli;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.source.files.GitRevisions;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.session.OfflinePlanner;
import java.util.List;

/** {@code pista diff} */
final class DiffCommand implements Command {
    @Override
    public String name() {
        return "diff";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(
                List.of(ConfigKey.GIT), OptionGroups.SCOPE, OptionGroups.PLANNING, OptionGroups.PRINTING);
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        GitRevisions.Sides sides = invocation.config().isOn(ConfigKey.GIT) ? revisions(invocation) : files(invocation);
        // Nothing is dropped for what the current side lacks, so it may be blank.
        List<SourceFile> before =
                sides.current().stream().filter(file -> !file.isBlank()).toList();
        Declarations current = invocation.parse(before).parsed().declarations();
        Declarations desired = invocation.parse(sides.desired()).parsed().declarations();
        Plan plan = OfflinePlanner.plan(current, desired, invocation.config().planOptions());

        PlanPrinter printer = new PlanPrinter(invocation);
        boolean explain = invocation.config().isOn(ConfigKey.EXPLAIN);
        return printer.print(List.of(), PlanText.of(plan, explain ? PlanText.Detail.LOCKS : printer.detail()));
    }

    private static GitRevisions.Sides files(Invocation invocation) {
        List<String> names = invocation.operands();
        if (names.size() != 2) {
            throw new UsageException("diff needs exactly two files, the current and the desired one, or --git");
        } else if (names.stream().allMatch(Invocation.STANDARD_INPUT::equals)) {
            throw new UsageException("standard input can be read only once");
        }
        return new GitRevisions.Sides(invocation.read(names.subList(0, 1)), invocation.read(names.subList(1, 2)));
    }

    private static GitRevisions.Sides revisions(Invocation invocation) {
        String range = invocation.config().text(ConfigKey.GIT).orElseThrow();
        GitRevisions.Sides sides =
                new GitRevisions(invocation.terminal().folder()).range(range, invocation.pathsAtAnyRevision());
        invocation.output().quoteFrom(sides.current());
        invocation.output().quoteFrom(sides.desired());
        return sides;
    }
}
