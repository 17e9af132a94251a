package dev.pista.app.cli;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.workflow.lint.Finding;
import dev.pista.engine.workflow.lint.FindingsText;
import dev.pista.engine.workflow.lint.Linter;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;

/** Prints what {@code lint} and {@code advise} have found, in the form that {@code --format} names. */
final class FindingsPrinter {
    static final List<String> FORMATS = List.of("text", "json", "sarif");

    private FindingsPrinter() {}

    static Exit print(Invocation invocation, Linter.Report report) {
        Output output = invocation.output();
        List<Finding> findings = report.findings();
        output.warnings(report.warnings());
        switch (invocation.config().text(ConfigKey.FORMAT).orElse("text")) {
            case "json" -> output.line(FindingsText.json(findings));
            case "sarif" ->
                output.line(FindingsText.sarif(findings, invocation.terminal().folder()));
            default ->
                output.text(findings.stream()
                        .map(finding -> FindingsText.line(finding) + "\n")
                        .collect(joining()));
        }
        return findings.isEmpty() ? Exit.SUCCESS : Exit.CHANGES;
    }
}
