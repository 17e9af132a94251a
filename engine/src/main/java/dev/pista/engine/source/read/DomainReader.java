package dev.pista.engine.source.read;

import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.DomainConstraint;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.MemberNames;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser.AlterDomainContext;
import dev.pista.engine.text.grammar.SqlParser.CreateDomainContext;
import dev.pista.engine.text.grammar.SqlParser.DomainConstraintContext;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads domains and their constraints. */
final class DomainReader {
    private DomainReader() {}

    static void create(StatementScope in, CreateDomainContext node) {
        Name name = in.declared(in.written(node.qualifiedName()), Kind.TYPE);
        TypeRef base = TypeReader.read(in, node.typeName());
        Name collation = TypeReader.collation(in, node.collate().isEmpty() ? null : node.collate(0), base);
        in.declare(
                new Domain(name, base, collation, null, false),
                in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE, DirectiveKind.LINT_IGNORE),
                OnClash.FAIL);
        node.domainConstraint().forEach(constraint -> in.emit(constraint, constrain(in, name, constraint)));
    }

    static void alter(StatementScope in, AlterDomainContext node) {
        Name name = in.own(Kind.TYPE, in.written(node.qualifiedName()));
        if (node.domainConstraint() != null) {
            in.directives().passOn(0, Source.from(node.domainConstraint()));
            in.directives().passOn(Source.from(node.domainConstraint()) - 1, Source.from(node.domainConstraint()));
            in.emit(node, constrain(in, name, node.domainConstraint()));
        } else if (node.nullChange() != null) {
            in.emit(node, setNotNull(name, node.nullChange().SET() != null));
        } else if (node.DEFAULT() != null) {
            in.emit(
                    node,
                    settleDerived(name).andThen(setDefault(name, in.source().optionalExpression(node.expression()))));
        } else {
            ObjectId id =
                    ObjectId.member(Kind.DOMAIN_CONSTRAINT, name, in.source().value(node.name()));
            in.emit(node, node.VALIDATE() != null ? draft -> validate(draft, id) : draft -> draft.remove(id));
        }
    }

    private static void validate(SchemaDraft draft, ObjectId id) {
        DomainConstraint old = draft.require(id, DomainConstraint.class);
        draft.replace(new DomainConstraint(old.domain(), old.name(), old.check(), true));
    }

    private static Consumer<SchemaDraft> constrain(StatementScope in, Name domain, DomainConstraintContext node) {
        if (node.simpleExpression() != null) {
            return setDefault(domain, in.source().expression(node.simpleExpression()));
        } else if (node.check() == null) {
            return setNotNull(
                    domain, in.source().chunk().has(node.NULL().getSymbol().getTokenIndex() - 1, "not"));
        }
        String name = in.source().optionalValue(node.name());
        Expression check = in.source().expression(node.check().enclosed());
        boolean valid = node.VALID() == null;
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.ONLINE, DirectiveKind.LINT_IGNORE);
        return draft -> {
            require(draft, domain);
            if (name == null) {
                draft.add(
                        new DomainConstraint(
                                domain,
                                MemberNames.constraint(draft, domain, List.of(), "check", Set.of()),
                                check,
                                valid),
                        mark,
                        true);
            } else {
                draft.declare(new DomainConstraint(domain, name, check, valid), mark, OnClash.FAIL);
            }
        };
    }

    private static Consumer<SchemaDraft> setDefault(Name name, @Nullable Expression value) {
        return draft -> draft.replace(require(draft, name).withDefault(value));
    }

    /** The domains that were built on this one copied its default then, and do not follow a change. */
    private static Consumer<SchemaDraft> settleDerived(Name name) {
        return draft -> {
            Domain base = require(draft, name);
            Expression copied = base.effectiveDefault(type -> draft.find(ObjectId.of(Kind.TYPE, type)));
            List<Domain> derived = draft.objects().stream()
                    .dropWhile(object -> !object.id().equals(base.id()))
                    .filter(Domain.class::isInstance)
                    .map(Domain.class::cast)
                    .filter(domain -> domain.base().name().equals(name)
                            && !domain.base().array()
                            && domain.defaultValue() == null
                            && !domain.dropsBaseDefault())
                    .toList();
            derived.forEach(domain -> draft.replace(domain.withDefault(copied)));
        };
    }

    private static Consumer<SchemaDraft> setNotNull(Name name, boolean notNull) {
        return draft -> {
            Domain old = require(draft, name);
            draft.replace(
                    new Domain(name, old.base(), old.collation(), old.defaultValue(), notNull, old.dropsBaseDefault()));
        };
    }

    private static Domain require(SchemaDraft draft, Name name) {
        return draft.require(ObjectId.of(Kind.TYPE, name), Domain.class);
    }
}
