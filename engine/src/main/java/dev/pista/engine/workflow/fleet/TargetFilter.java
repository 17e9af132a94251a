package dev.pista.engine.workflow.fleet;

import dev.pista.engine.schema.ScopeFilter;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The patterns of {@code --target}. Each is matched against a target's own name: that of the tenant, or else of the
 * database. Only a pattern that spells out more, or has no wildcard, reaches the names above it, so that {@code *1}
 * does not pick every tenant of {@code shop_1}.
 */
public final class TargetFilter {
    public static final TargetFilter ALL = new TargetFilter(List.of());

    private record Wanted(String text, Pattern pattern) {
        boolean isRegex() {
            return text.length() > 1 && text.startsWith("/") && text.endsWith("/");
        }

        boolean isPath() {
            return !isRegex() && text.contains("/");
        }

        boolean isName() {
            return !isRegex() && !text.contains("*") && !text.contains("?");
        }

        boolean matches(FleetTarget target) {
            String tenant = target.schema();
            String below = tenant == null ? "" : "/" + tenant;
            return pattern.matcher(tenant == null ? target.database() : tenant).find()
                    || (isPath() && matchesPath(pattern, target, below))
                    || (isName() && isAbove(target));
        }

        boolean isAbove(FleetTarget target) {
            return List.of(
                            target.database(),
                            target.server(),
                            target.server().replaceFirst(":\\d+$", ""),
                            target.server() + "/" + target.database())
                    .contains(text);
        }

        static boolean matchesPath(Pattern pattern, FleetTarget target, String below) {
            return pattern.matcher(target.database() + below).find()
                    || pattern.matcher(target.server() + "/" + target.database() + below)
                            .find();
        }
    }

    private final List<Wanted> patterns;

    public TargetFilter(List<String> patterns) {
        this.patterns = patterns.stream()
                .map(text -> new Wanted(text, ScopeFilter.pattern(text)))
                .toList();
    }

    boolean accepts(FleetTarget target) {
        return patterns.isEmpty() || patterns.stream().anyMatch(wanted -> wanted.matches(target));
    }

    /** Whether the database need be asked for its tenants at all, given the patterns that those match. */
    boolean mayHoldTenants(FleetTarget database, Predicate<String> isTenant) {
        return patterns.isEmpty()
                || patterns.stream().anyMatch(wanted -> {
                    if (wanted.isName() && wanted.isAbove(database)) {
                        return true;
                    } else if (wanted.isPath()) {
                        String above = wanted.text().substring(0, wanted.text().lastIndexOf('/'));
                        return Wanted.matchesPath(ScopeFilter.pattern(above), database, "");
                    }
                    return !wanted.isName() || isTenant.test(wanted.text());
                });
    }

    boolean narrows() {
        return !patterns.isEmpty();
    }

    List<String> unmatched(List<FleetTarget> targets) {
        return patterns.stream()
                .filter(wanted -> targets.stream().noneMatch(wanted::matches))
                .map(Wanted::text)
                .toList();
    }
}
