package dev.pista.engine.workflow.saved;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pista.engine.plan.Caution;
import dev.pista.engine.plan.Effect;
import dev.pista.engine.plan.Impact;
import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.RelationLock;
import dev.pista.engine.plan.Rewrite;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.Work;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step of a {@link StoredPlan}. Version 1 also has the key {@code online_edit}, which is always null.
 *
 * @param guards null in version 1
 */
@JsonIgnoreProperties("online_edit")
record StoredStep(
        String sql,
        String reason,
        @Nullable StoredId subject,
        @Nullable StoredPosition position,
        String role,
        int group,
        List<String> searchPath,
        @Nullable String check,
        @Nullable List<String> guards,
        StoredImpact impact,
        List<StoredCaution> cautions,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable StoredPart rewrite) {

    static StoredStep of(Step step) {
        return new StoredStep(
                step.sql(),
                step.reason(),
                step.subject() == null ? null : StoredId.of(step.subject()),
                StoredPosition.of(step.position()),
                step.role().name(),
                step.group(),
                step.searchPath(),
                step.check(),
                step.guards(),
                StoredImpact.of(step.impact()),
                step.cautions().stream().map(StoredCaution::of).toList(),
                step.rewrite() == null ? null : StoredPart.of(step.rewrite()));
    }

    Step restore() {
        Step step = new Step(
                null,
                sql,
                reason,
                subject == null ? null : subject.restore(),
                StoredPosition.restore(position),
                Step.Role.valueOf(role),
                group,
                searchPath,
                check,
                requireNonNullElse(guards, List.of()),
                impact.restore(),
                cautions.stream().map(StoredCaution::restore).toList(),
                null,
                null);
        return rewrite == null ? step : step.withRewrite(rewrite.restore());
    }

    /** The copy is the private schema of the one that the step works on. */
    record StoredPart(
            String title,
            List<StoredCopy> copies,
            String phase,
            @Nullable String copy,
            @Nullable String batch) {
        static StoredPart of(Rewrite.Part part) {
            return new StoredPart(
                    part.rewrite().title(),
                    part.rewrite().copies().stream().map(StoredCopy::of).toList(),
                    part.phase().name(),
                    part.copy() == null ? null : part.copy().schema(),
                    part.batch());
        }

        Rewrite.Part restore() {
            List<Rewrite.Copy> all = copies.stream().map(StoredCopy::restore).toList();
            Rewrite.Copy own = all.stream()
                    .filter(one -> one.schema().equals(copy))
                    .findFirst()
                    .orElse(null);
            return new Rewrite.Part(new Rewrite(title, all), Rewrite.Phase.valueOf(phase), own, batch);
        }
    }

    record StoredCopy(
            StoredName table, String schema, @Nullable Long bytes, boolean resumed) {
        static StoredCopy of(Rewrite.Copy copy) {
            return new StoredCopy(StoredName.of(copy.table()), copy.schema(), copy.bytes(), copy.resumed());
        }

        Rewrite.Copy restore() {
            return new Rewrite.Copy(table.restore(), schema, bytes, resumed);
        }
    }

    record StoredCaution(String type, String message) {
        static StoredCaution of(Caution caution) {
            return new StoredCaution(caution.type().name(), caution.message());
        }

        Caution restore() {
            return new Caution(Caution.Type.valueOf(type), message);
        }
    }

    record StoredImpact(List<StoredEffect> effects, List<StoredLock> otherLocks, List<StoredLock> heldLocks) {
        static StoredImpact of(Impact impact) {
            return new StoredImpact(
                    impact.effects().stream().map(StoredEffect::of).toList(),
                    impact.otherLocks().stream().map(StoredLock::of).toList(),
                    impact.heldLocks().stream().map(StoredLock::of).toList());
        }

        Impact restore() {
            return new Impact(
                    effects.stream().map(StoredEffect::restore).toList(),
                    otherLocks.stream().map(StoredLock::restore).toList(),
                    heldLocks.stream().map(StoredLock::restore).toList());
        }
    }

    record StoredEffect(
            StoredName table,
            String lock,
            String work,
            @Nullable StoredSize size,
            int indexesRebuilt,
            int partitions,
            int children) {
        static StoredEffect of(Effect effect) {
            TableSize size = effect.size();
            return new StoredEffect(
                    StoredName.of(effect.table()),
                    effect.lock().name(),
                    effect.work().name(),
                    size == null ? null : new StoredSize(size.rows(), size.bytes(), size.asOf(), size.partial()),
                    effect.indexesRebuilt(),
                    effect.partitions(),
                    effect.children());
        }

        Effect restore() {
            return new Effect(
                    table.restore(),
                    LockMode.valueOf(lock),
                    Work.valueOf(work),
                    size == null ? null : new TableSize(size.rows(), size.bytes(), size.asOf(), size.partial()),
                    indexesRebuilt,
                    partitions,
                    children);
        }
    }

    record StoredSize(
            long rows,
            long bytes,
            @Nullable String asOf,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean partial) {}

    record StoredLock(StoredName relation, String lock) {
        static StoredLock of(RelationLock lock) {
            return new StoredLock(StoredName.of(lock.relation()), lock.lock().name());
        }

        RelationLock restore() {
            return new RelationLock(relation.restore(), LockMode.valueOf(lock));
        }
    }

    record StoredId(String kind, String schema, String parent, String name, List<StoredType> arguments) {
        static StoredId of(ObjectId id) {
            return new StoredId(
                    id.kind().name(),
                    id.schema(),
                    id.parent(),
                    id.name(),
                    id.arguments().stream().map(StoredType::of).toList());
        }

        ObjectId restore() {
            return new ObjectId(
                    Kind.valueOf(kind),
                    schema,
                    parent,
                    name,
                    arguments.stream().map(StoredType::restore).toList());
        }
    }

    record StoredType(StoredName name, String modifier, boolean array) {
        static StoredType of(TypeRef type) {
            return new StoredType(StoredName.of(type.name()), type.modifier(), type.array());
        }

        TypeRef restore() {
            return new TypeRef(name.restore(), modifier, array);
        }
    }

    record StoredName(String schema, String name) {
        static StoredName of(Name name) {
            return new StoredName(name.schema(), name.name());
        }

        Name restore() {
            return new Name(schema, name);
        }
    }

    record StoredPosition(String file, int line, int column, int offset, int length) {
        static @Nullable StoredPosition of(@Nullable Position at) {
            return at == null ? null : new StoredPosition(at.file(), at.line(), at.column(), at.offset(), at.length());
        }

        static @Nullable Position restore(@Nullable StoredPosition at) {
            return at == null ? null : new Position(at.file(), at.line(), at.column(), at.offset(), at.length());
        }
    }
}
