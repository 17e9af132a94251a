package dev.pista.engine.workflow.fleet;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the SQL of two tenants. Where each has its own name at the same place, in a string or a body too, that is no
 * difference. Nothing is replaced, so a default that happens to hold one tenant's name is the same for all.
 */
final class TenantNames {
    private final List<String> ours;
    private final List<String> theirs;

    /** Null for a target that is no tenant. */
    TenantNames(@Nullable String one, @Nullable String other) {
        ours = spellings(one);
        theirs = spellings(other);
    }

    boolean same(String ourSql, String theirSql) {
        String one = UnfinishedRewrite.withoutDigits(ourSql);
        String other = UnfinishedRewrite.withoutDigits(theirSql);
        int i = 0;
        int j = 0;
        while (i < one.length() && j < other.length()) {
            int ourName = nameAt(one, i, ours);
            int theirName = ourName == 0 ? 0 : nameAt(other, j, theirs);
            if (theirName > 0) {
                i += ourName;
                j += theirName;
            } else if (one.charAt(i++) != other.charAt(j++)) {
                return false;
            }
        }
        return i == one.length() && j == other.length();
    }

    /** The length of the name that starts there; zero if none does. */
    private static int nameAt(String sql, int start, List<String> spellings) {
        for (String name : spellings) {
            if (sql.startsWith(name, start) && !isInWord(sql, start - 1) && !isInWord(sql, start + name.length())) {
                return name.length();
            }
        }
        return 0;
    }

    private static boolean isInWord(String sql, int at) {
        return at >= 0 && at < sql.length() && (Character.isLetterOrDigit(sql.charAt(at)) || sql.charAt(at) == '_');
    }

    /** As a name, and as that stands inside a string, or inside a string in a string. */
    private static List<String> spellings(@Nullable String name) {
        return name == null
                ? List.of()
                : Stream.of(Quoting.quoteLikeServer(name), Quoting.quote(name), name)
                        .flatMap(text -> Stream.of(
                                text,
                                text.replace("'", "''"),
                                text.replace("'", "'".repeat(4)),
                                text.replace("'", "''").replace("\\", "\\\\")))
                        .distinct()
                        .toList();
    }
}
