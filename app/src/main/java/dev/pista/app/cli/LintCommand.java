package dev.pista.app.cli;

import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.lint.FindingsText;
import dev.pista.engine.workflow.lint.Fixes;
import dev.pista.engine.workflow.lint.Linter;
import dev.pista.engine.workflow.lint.RuleSwitches;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import dev.pista.engine.workflow.rulefiles.Linters;
import java.util.List;

/** {@code pista lint} */
final class LintCommand implements Command {
    @Override
    public String name() {
        return "lint";
    }

    @Override
    public List<ConfigKey> options() {
        return List.of(
                ConfigKey.FIX,
                ConfigKey.FORMAT,
                ConfigKey.LINT_ENABLE,
                ConfigKey.LINT_DISABLE,
                ConfigKey.LIST_RULES,
                ConfigKey.RULES,
                ConfigKey.SCHEMAS,
                ConfigKey.SEARCH_PATH);
    }

    @Override
    public List<String> formats() {
        return FindingsPrinter.FORMATS;
    }

    @Override
    public Operands operands() {
        return Operands.FILES;
    }

    @Override
    public Exit run(Invocation invocation) {
        Config config = invocation.config();
        if (config.isOn(ConfigKey.LIST_RULES)) {
            invocation.output().sql(FindingsText.rules(RuleSwitches.of(config)));
            return Exit.SUCCESS;
        } else if (config.isOn(ConfigKey.FIX) && invocation.operands().contains(Invocation.STANDARD_INPUT)) {
            throw new UsageException("--fix cannot change standard input");
        }
        List<SourceFile> files = invocation.readFiles();
        Linter linter = Linters.of(config, invocation.terminal().folder(), invocation.output()::errorLine);
        ParsedFiles parsed = invocation.parse(files).parsed();
        if (config.isOn(ConfigKey.FIX)) {
            parsed = fix(invocation, files);
        }
        invocation.output().warnings(parsed.diagnostics());
        return FindingsPrinter.print(invocation, linter.lint(parsed.declarations(), parsed.files()));
    }

    private static ParsedFiles fix(Invocation invocation, List<SourceFile> files) {
        Fixes.Outcome outcome = Fixes.applyCertain(files, invocation.config());
        for (SourceFile file : outcome.parsed().files()) {
            if (outcome.texts().containsKey(file.name())) {
                SchemaFiles.rewrite(file, file.text());
            }
        }
        outcome.fixed().forEach(finding -> invocation.output().note("fixed " + FindingsText.line(finding)));
        return outcome.parsed();
    }
}
