package dev.pista.engine.report;

import static dev.pista.engine.text.Quoting.quoteAll;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import java.util.ArrayList;
import java.util.List;

/** A plan as a script that psql runs as apply would: with its settings, transactions and checks spelled out. */
public final class PlanScript {
    private final PlanText text;
    private final Timeouts timeouts;
    private final List<String> lines = new ArrayList<>();
    private List<String> searchPath = List.of();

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
        lines.add("SET client_encoding = 'UTF8';");
        lines.add("SET check_function_bodies = off;");
        if (plan.hasGuards()) {
            lines.add(Step.ISOLATION_FOR_GUARDS);
        }
        timeouts.setLockTimeout().ifPresent(lines::add);
        timeouts.setStatementTimeout().ifPresent(lines::add);
        text.preSql().before(plan).forEach(sql -> lines.add(PreSql.terminated(sql)));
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

    private void write(Step step) {
        List<String> wanted = step.searchPath().isEmpty() ? text.plan().searchPath() : step.searchPath();
        if (!wanted.equals(searchPath)) {
            lines.add("SET search_path TO " + (wanted.isEmpty() ? "''" : quoteAll(wanted)) + ";");
            searchPath = wanted;
        }
        lines.addAll(text.comments(step));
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
    }
}
