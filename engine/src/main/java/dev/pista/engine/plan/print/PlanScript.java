package dev.pista.engine.plan.print;

import static dev.pista.engine.text.Quoting.quoteAll;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan as a script that psql runs as apply would: with its settings, transactions and checks spelled out. */
public final class PlanScript {
    private final PlanText text;
    private final Timeouts timeouts;
    private final List<String> lines = new ArrayList<>();
    /** Null while it is not known. */
    private @Nullable List<String> searchPath = List.of();

    private int stepsWritten;

    private PlanScript(PlanText text, Timeouts timeouts) {
        this.timeouts = timeouts;
        this.text = text;
    }

    /** The script of an explained plan that has no pre-SQL. */
    public static String of(Plan plan, Timeouts timeouts) {
        return String.join("\n", lines(PlanText.of(plan, PlanText.Detail.LOCKS_AND_SIZES), timeouts)) + "\n";
    }

    public static List<String> lines(PlanText text, Timeouts timeouts) {
        return text.plan().isEmpty() ? text.body() : new PlanScript(text, timeouts).write();
    }

    private List<String> write() {
        Plan plan = text.plan();
        lines.add("\\set ON_ERROR_STOP on");
        lines.addAll(settings());
        for (String sql : text.preSql().before(plan)) {
            lines.add(PreSql.terminated(sql));
            restoreAfter(sql);
        }
        for (List<Step> transaction : plan.transactions()) {
            boolean block =
                    transaction.size() > 1 || !transaction.get(0).guards().isEmpty();
            if (block) {
                lines.add("BEGIN;");
            }
            transaction.forEach(this::write);
            if (block) {
                lines.add("COMMIT;");
            }
        }
        lines.addAll(PlanText.omissions(plan));
        return lines;
    }

    private List<String> settings() {
        List<String> settings =
                new ArrayList<>(List.of("SET client_encoding = 'UTF8';", "SET check_function_bodies = off;"));
        if (text.plan().hasGuards()) {
            settings.add(Step.ISOLATION_FOR_GUARDS);
        }
        timeouts.setLockTimeout().ifPresent(settings::add);
        timeouts.setStatementTimeout().ifPresent(settings::add);
        return settings;
    }

    /** Sets again what the user's SQL resets, unless that goes on to give it a value of its own. */
    private void restoreAfter(String sql) {
        List<Token> tokens = Tokens.of(sql);
        for (int i = tokens.size() - 2; i >= 0; i--) {
            if ((tokens.get(i).is("reset") || tokens.get(i).is("discard"))
                    && tokens.get(i + 1).is("all")) {
                List<Token> rest = tokens.subList(i, tokens.size());
                settings().stream()
                        .filter(setting -> rest.stream()
                                .noneMatch(token ->
                                        token.is(Tokens.of(setting).get(1).value())))
                        .forEach(lines::add);
                searchPath = null;
                return;
            }
        }
    }

    private void write(Step step) {
        List<String> wanted = step.searchPath().isEmpty() ? text.plan().searchPath() : step.searchPath();
        if (!wanted.equals(searchPath)) {
            lines.add("SET search_path TO " + (wanted.isEmpty() ? "''" : quoteAll(wanted)) + ";");
            searchPath = wanted;
        }
        lines.addAll(text.numberedComments(stepsWritten++));
        if (step.role() == Step.Role.CONCURRENT_INDEX && timeouts.liftedForConcurrentIndexes()) {
            // The pre-SQL may have set another value than ours.
            lines.add("SELECT pg_catalog.current_setting('lock_timeout') AS pista_lock_timeout \\gset");
            lines.add("SET lock_timeout = 0;");
            lines.add(step.sql());
            lines.add("SET lock_timeout = :'pista_lock_timeout';");
        } else if (step.check() == null) {
            lines.addAll(step.guardedSql());
        } else {
            lines.add("SELECT (" + step.check() + "\n) IS TRUE AS pista_execute \\gset");
            lines.add("\\if :pista_execute");
            lines.addAll(step.guardedSql());
            lines.add("\\endif");
        }
        if (step.role().isExecute()) {
            restoreAfter(step.sql());
            searchPath = step.sql().contains("search_path") ? null : searchPath;
        }
    }
}
