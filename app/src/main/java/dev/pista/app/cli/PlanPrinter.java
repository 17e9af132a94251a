package dev.pista.app.cli;

import dev.pista.engine.apply.ApplyOptions;
import dev.pista.engine.plan.print.PlanJson;
import dev.pista.engine.plan.print.PlanScript;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.workflow.preflight.PreflightReport;
import dev.pista.engine.workflow.preflight.PreflightText;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a plan as {@code --format}, {@code --explain} and {@code --check} ask. */
final class PlanPrinter {
    private final Config config;
    private final Output output;

    PlanPrinter(Invocation invocation) {
        config = invocation.config();
        output = invocation.output();
    }

    /** How much to say of a plan that was made against a database. */
    PlanText.Detail detail() {
        if (config.isOn(ConfigKey.EXPLAIN)) {
            return PlanText.Detail.LOCKS_AND_SIZES;
        }
        return config.isOn(ConfigKey.ONLINE) ? PlanText.Detail.ONLINE : PlanText.Detail.PLAIN;
    }

    /** The header is left out of JSON. Warnings go to standard error in any format. */
    Exit print(List<String> header, PlanText text) {
        return print(header, text, null);
    }

    /** A preflight follows the plan. */
    Exit print(List<String> header, PlanText text, @Nullable PreflightReport preflight) {
        output.warnings(text.plan().warnings());
        String format = config.text(ConfigKey.FORMAT).orElse("text");
        if (format.equals("json")) {
            output.line(preflight == null ? PlanJson.of(text) : PlanJson.of(text, PreflightText.json(preflight)));
        } else {
            output.sql(header);
            output.sql(
                    format.equals("script")
                            ? PlanScript.lines(
                                    text,
                                    config.applyOptions(ApplyOptions.DEFAULTS).timeouts())
                            : text.body());
            output.sql(preflight == null ? List.of() : PreflightText.lines(preflight));
        }
        return config.isOn(ConfigKey.CHECK) && !text.plan().isEmpty() ? Exit.CHANGES : Exit.SUCCESS;
    }
}
