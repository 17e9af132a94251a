package dev.pista.engine.workflow.lint;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the built-in rules that are switched on. The findings are in the order of the files. */
public final class BuiltInLinter implements Linter {
    private final RuleSwitches switches;

    public BuiltInLinter(RuleSwitches switches) {
        this.switches = switches;
    }

    @Override
    public Report lint(Declarations declared, List<SourceFile> files) {
        Inspection inspection = new Inspection(declared, files);
        Stream.of(LintRule.values()).filter(switches::isOn).forEach(inspection::run);
        Map<String, Integer> order = new HashMap<>();
        files.forEach(file -> order.putIfAbsent(file.name(), order.size()));
        Comparator<Position> byPlace = Comparator.<Position>comparingInt(at -> order.getOrDefault(at.file(), 0))
                .thenComparingInt(Position::offset);
        return new Report(
                inspection.findings().stream()
                        .sorted(Comparator.comparing(finding -> requireNonNull(finding.position()), byPlace))
                        .toList(),
                new Ignores(declared).unknownRules(List.of()));
    }
}
