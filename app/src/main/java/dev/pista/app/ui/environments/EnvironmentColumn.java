package dev.pista.app.ui.environments;

import static dev.pista.app.ui.connections.Environment.PRODUCTION;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.connections.EnvironmentBadge;
import dev.pista.app.ui.controls.Badge;
import dev.pista.app.ui.controls.Buttons;
import dev.pista.app.ui.controls.Card;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Placeholder;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.plan.print.Words;
import dev.pista.engine.workflow.fleet.Drift;
import dev.pista.engine.workflow.fleet.FleetReport;
import dev.pista.engine.workflow.fleet.FleetStatus;
import dev.pista.engine.workflow.fleet.FleetTarget;
import dev.pista.engine.workflow.fleet.TargetStatus;
import dev.pista.engine.workflow.project.Environment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ListView;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** One environment: its targets, folded into the groups of which the same is to be said, and the way to promote to it. */
final class EnvironmentColumn extends VBox {
    private static final int MOST_NAMES = 4;
    private static final int MOST_DIFFERENCES = 4;

    /** What the column can ask for. */
    interface Actions {
        void edit(Environment environment);

        void approve(Environment environment);

        void promote(Environment environment);

        void compare(TargetStatus target);
    }

    /** A group's own row, or with a member that of one target in an unfolded group. */
    private record Row(List<TargetStatus> group, @Nullable TargetStatus member, boolean unfolded) {}

    private final Environment environment;
    private final Actions actions;
    private final FlowPane tally = new FlowPane(6, 4);
    private final ListView<Row> list = new ListView<>();
    private final Button promote;
    /** The groups that are unfolded, each by its first target. */
    private final Set<String> unfolded = new HashSet<>();

    private List<TargetStatus> targets = List.of();

    EnvironmentColumn(Environment environment, boolean production, List<String> unapproved, Actions actions) {
        this.environment = environment;
        this.actions = actions;
        getStyleClass().add("environment");
        HBox title = new HBox(Labels.styled(environment.name(), "environment-name"));
        if (production) {
            title.getChildren().add(new EnvironmentBadge(PRODUCTION));
        }
        if (environment.after() != null) {
            title.getChildren().add(Labels.styled("after " + environment.after(), Styles.TEXT_MUTED));
        }
        title.getChildren()
                .addAll(
                        new Spacer(),
                        Buttons.icon(Feather.EDIT_2, "Edit " + environment.name(), () -> actions.edit(environment)));
        title.getStyleClass().add("environment-line");
        VBox header = new VBox(title, tally);
        header.getStyleClass().add("environment-header");

        promote = Buttons.text(
                (environment.after() == null ? "Plan for " : "Promote to ") + environment.name() + "…",
                () -> actions.promote(environment));
        promote.setGraphic(new FontIcon(Feather.ARROW_RIGHT));
        promote.setMaxWidth(Double.MAX_VALUE);
        promote.setMinWidth(0);
        promote.setDisable(!unapproved.isEmpty());
        VBox footer = new VBox(promote);
        footer.getStyleClass().add("environment-footer");

        list.getStyleClass().add("card-list");
        list.setAccessibleText("Targets of " + environment.name());
        Lists.showCards(list, this::card, this::open);
        Node body = unapproved.isEmpty() ? list : question(unapproved);
        setVgrow(body, Priority.ALWAYS);
        getChildren().addAll(header, body, footer);
    }

    private Node question(List<String> unapproved) {
        return Placeholder.empty(
                Feather.SHIELD,
                "Connect to these?",
                Labels.firstLines(unapproved.stream().map(FleetReport::plain).toList(), Integer.MAX_VALUE)
                        + "\n\npista.yml names them. Connecting may use your passwords and keychain, and run ssh or a password command.",
                Buttons.text("Connect to " + environment.name(), () -> actions.approve(environment), Styles.ACCENT));
    }

    void show(List<TargetStatus> latest) {
        if (latest.equals(targets)) {
            return;
        }
        targets = latest;
        tally.getChildren()
                .setAll(
                        latest.stream()
                                .collect(groupingBy(TargetStatus::state, TreeMap::new, Collectors.toList()))
                                .values()
                                .stream()
                                .map(same -> new Badge(
                                        FleetStatus.tally(same),
                                        tone(same.get(0).state())))
                                .toList());
        fill();
    }

    /** The worst first, since a thousand current tenants need no look. */
    private void fill() {
        List<Row> rows = new ArrayList<>();
        List<List<TargetStatus>> groups = new ArrayList<>(FleetStatus.groups(targets));
        groups.sort(
                Comparator.comparing((List<TargetStatus> group) -> group.get(0).state())
                        .reversed());
        for (List<TargetStatus> group : groups) {
            boolean open =
                    group.size() > 1 && unfolded.contains(group.get(0).target().label());
            rows.add(new Row(group, null, open));
            group.stream().filter(member -> open).forEach(member -> rows.add(new Row(List.of(), member, false)));
        }
        int selected = list.getSelectionModel().getSelectedIndex();
        list.getItems().setAll(rows);
        list.getSelectionModel().select(selected);
    }

    private void open(Row row) {
        TargetStatus first = row.member() == null ? row.group().get(0) : row.member();
        if (row.group().size() > 1) {
            if (!unfolded.remove(first.target().label())) {
                unfolded.add(first.target().label());
            }
            fill();
        } else if (differs(first)) {
            actions.compare(first);
        }
    }

    private Node card(Row row) {
        if (row.member() != null) {
            HBox line = new HBox(Labels.styled(row.member().target().label()), new Spacer());
            compareButton(row.member()).ifPresent(line.getChildren()::add);
            line.getStyleClass().add("group-member");
            line.setAccessibleText(
                    row.member().target().label() + ", " + row.member().headline());
            return line;
        }
        TargetStatus first = row.group().get(0);
        boolean several = row.group().size() > 1;
        Card card = Card.marked(
                icon(first.state()),
                tone(first.state()),
                several
                        ? count(row.group().size(), first.target())
                        : first.target().label());
        card.withText(Character.toUpperCase(first.headline().charAt(0))
                + first.headline().substring(1));
        if (several) {
            card.addTrailing(Buttons.icon(
                    row.unfolded() ? Feather.CHEVRON_UP : Feather.CHEVRON_DOWN,
                    row.unfolded() ? "Fold" : "Show each",
                    () -> open(row)));
        } else {
            compareButton(first).ifPresent(card::addTrailing);
        }
        if (!first.reason().isEmpty()) {
            card.addDetail(Labels.note(Feather.ALERT_TRIANGLE, Tone.DANGER, first.reason()));
        }
        if (!first.differences().isEmpty()) {
            card.addDetail(Labels.wrapped(
                    Labels.firstLines(
                            first.differences().stream().map(Drift::text).toList(), MOST_DIFFERENCES),
                    "differences"));
        }
        if (several && !row.unfolded()) {
            card.addDetail(Labels.wrapped(
                    Words.list(
                            row.group().stream()
                                    .map(each -> requireNonNullElse(
                                            each.target().schema(),
                                            each.target().label()))
                                    .toList(),
                            MOST_NAMES),
                    "entry-place"));
        }
        return card;
    }

    static String count(int number, FleetTarget example) {
        return Words.count(number, example.schema() == null ? "database" : "tenant");
    }

    private Optional<Node> compareButton(TargetStatus target) {
        return differs(target)
                ? Optional.of(Buttons.text("Compare", () -> actions.compare(target), Styles.SMALL))
                : Optional.empty();
    }

    private static boolean differs(TargetStatus target) {
        return target.state() == TargetStatus.State.DRIFTED || target.state() == TargetStatus.State.BEHIND;
    }

    private static Tone tone(TargetStatus.State state) {
        return switch (state) {
            case CURRENT -> Tone.SUCCESS;
            case CHECKING -> Tone.NEUTRAL;
            case BEHIND -> Tone.ACCENT;
            case DRIFTED -> Tone.WARNING;
            case UNREACHABLE -> Tone.DANGER;
        };
    }

    private static Feather icon(TargetStatus.State state) {
        return switch (state) {
            case CURRENT -> Feather.CHECK_CIRCLE;
            case CHECKING -> Feather.LOADER;
            case BEHIND -> Feather.GIT_COMMIT;
            case DRIFTED -> Feather.ALERT_TRIANGLE;
            case UNREACHABLE -> Feather.CLOUD_OFF;
        };
    }
}
