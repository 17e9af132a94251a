package dev.pista.engine.workflow.lint;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.print.Words;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Booleans;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.Reference;
import java.util.List;
import java.util.Set;

/** Finds the ways around row security and privileges. */
final class SecurityChecks {
    private static final Set<String> WRITES = Set.of("INSERT", "UPDATE", "DELETE", "TRUNCATE");

    private SecurityChecks() {}

    static void policyNeedsRowSecurity(Inspection in) {
        for (Policy policy : in.schema.all(Policy.class)) {
            Table table = in.schema.table(policy.table());
            if (table != null
                    && !table.rowSecurity().enabled()
                    && !in.mayBeDoneByCode(table.name(), "row level security")) {
                in.report(
                        policy.id(),
                        "row security is not enabled on the table, so the policy has no effect",
                        new Fix.EnableRowSecurity(policy.id()));
            }
        }
    }

    static void rowSecurityNeedsPolicy(Inspection in) {
        for (Table table : in.tables()) {
            if (table.rowSecurity().enabled()
                    && table.partition() == null
                    && in.schema.members(table.name(), Policy.class).isEmpty()
                    && !in.mayBeDoneByCode(table.name(), "policy")) {
                in.report(table.id(), "row security is enabled and there is no policy, so every row is hidden");
            }
        }
    }

    static void onlyRestrictivePolicies(Inspection in) {
        for (Table table : in.tables()) {
            List<Policy> policies =
                    table.rowSecurity().enabled() ? in.schema.members(table.name(), Policy.class) : List.of();
            if (!policies.isEmpty()
                    && policies.stream().noneMatch(Policy::permissive)
                    && !policies.stream().allMatch(SecurityChecks::deniesAll)
                    && !in.mayBeDoneByCode(table.name(), "policy")) {
                in.report(table.id(), "all its policies are restrictive, so every row is hidden");
            }
        }
    }

    static void definerNeedsSearchPath(Inspection in) {
        for (Routine routine : in.schema.all(Routine.class)) {
            if (routine.traits().securityDefiner()
                    && routine.settings().stream()
                            .noneMatch(setting -> setting.name().equals("search_path"))
                    && looksNamesUp(in, routine)
                    && !in.mayBeDoneByCode(routine.name(), "search_path")) {
                in.report(
                        routine.id(),
                        "it is SECURITY DEFINER and does not set search_path",
                        new Fix.SetSearchPath(routine.id()));
            }
        }
    }

    /** A barrier view, or one that spells {@code security_invoker} out, does it on purpose. */
    static void viewBypassesRowSecurity(Inspection in) {
        if (in.tables().stream().noneMatch(table -> table.rowSecurity().enabled())) {
            return;
        }
        for (View view : in.schema.all(View.class)) {
            Options options = view.storage().parameters();
            if (view.materialized()
                    || options.get("security_invoker") != null
                    || Boolean.TRUE.equals(Booleans.read(requireNonNullElse(options.get("security_barrier"), "off")))) {
                continue;
            }
            view.query().syntax().references(Reference.Role.RELATION).stream()
                    .flatMap(reference -> in.relation(reference.name(), view.id()).stream())
                    .filter(read -> read instanceof Table table
                            && table.rowSecurity().enabled()
                            && !table.rowSecurity().forced())
                    .findFirst()
                    .ifPresent(table -> in.report(
                            view.id(),
                            "it reads " + table.id().label() + " as its owner, so the reader's policies do not apply",
                            new Fix.RunAsInvoker(view.id())));
        }
    }

    static void partitionBypassesRowSecurity(Inspection in) {
        for (Table table : in.tables()) {
            List<Grant> grants = in.schema.grantsOn(table.id());
            if (table.partition() != null && !table.rowSecurity().enabled() && !grants.isEmpty()) {
                in.withAncestors(table).stream()
                        .filter(parent -> parent.rowSecurity().enabled())
                        .findFirst()
                        .ifPresent(parent -> in.report(
                                table.id(),
                                quote(grants.get(0).grantee()) + " can use it directly, without the policies of "
                                        + parent.name()));
            }
        }
    }

    static void publicCanWrite(Inspection in) {
        for (Table table : in.tables()) {
            // Row security does not cover TRUNCATE.
            List<String> granted = in.schema.grantsOn(table.id()).stream()
                    .filter(grant -> grant.grantee().equals(Grant.PUBLIC))
                    .map(Grant::privilege)
                    .filter(privilege ->
                            table.rowSecurity().enabled() ? privilege.equals("TRUNCATE") : WRITES.contains(privilege))
                    .toList();
            if (!granted.isEmpty()) {
                in.report(table.id(), "every role has " + Words.list(granted, WRITES.size()) + " on it");
            }
        }
    }

    private static boolean deniesAll(Policy policy) {
        return policy.using() != null
                && policy.using().syntax().root().unwrapped().is("false");
    }

    /** A SQL-standard body is bound when it is created, but not the routines and triggers that it sets off. */
    private static boolean looksNamesUp(Inspection in, Routine routine) {
        if (!(routine.body() instanceof Routine.Standard body)) {
            return !routine.language().equals("c") && !routine.language().equals("internal");
        }
        Set<String> called = body.text().syntax().references(Reference.Role.ROUTINE).stream()
                .map(call -> call.name().name())
                .collect(toSet());
        return in.schema.all(Routine.class).stream()
                        .anyMatch(other -> called.contains(other.name().name()))
                || body.text().syntax().root().all(Node.Clause.class).stream()
                        .anyMatch(clause -> clause.purpose() == Node.Purpose.TARGET);
    }
}
