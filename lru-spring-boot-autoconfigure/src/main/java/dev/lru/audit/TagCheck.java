package dev.lru.audit;

import dev.lru.annotation.CacheTags;
import dev.lru.annotation.EvictTags;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Elvis;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.NullLiteral;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.StringLiteral;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.util.StringUtils;

/** Finds an evict by tag that can never meet the tags that entries have. */
final class TagCheck {

    private static final Pattern START_OF_A_NUMBER = Pattern.compile("[-\\d].*|null.*|", Pattern.DOTALL);

    /** As many first letters as make one tag look like a slip for another. */
    private static final int ALIKE = 3;

    /** What follows the fixed text with which a tag starts. */
    private enum Rest {
        NOTHING,
        NUMBER,
        ANYTHING
    }

    /** @param joinsMany whether a collection is turned into text, which makes one tag of all its elements */
    private record Tag(CachedMethod cached, String subject, String prefix, Rest rest, boolean joinsMany) {

        boolean canEqual(Tag other) {
            return mayContinueAs(other) || other.mayContinueAs(this);
        }

        private boolean mayContinueAs(Tag longer) {
            if (!longer.prefix.startsWith(prefix)) {
                return false;
            }
            String more = longer.prefix.substring(prefix.length());
            return switch (rest) {
                case NOTHING -> more.isEmpty() && longer.rest != Rest.NUMBER;
                case NUMBER ->
                    START_OF_A_NUMBER.matcher(more).matches() && (!more.isEmpty() || longer.rest != Rest.NOTHING);
                case ANYTHING -> true;
            };
        }

        String describe() {
            return "'" + prefix + (rest == Rest.NOTHING ? "'" : rest == Rest.NUMBER ? "<number>'" : "...'");
        }
    }

    private final BeanScan scan;
    private final List<Tag> given = new ArrayList<>();
    private final List<Tag> evicted = new ArrayList<>();

    TagCheck(BeanScan scan) {
        this.scan = scan;
        for (CachedMethod cached : scan.methods()) {
            cached.annotation(CacheTags.class).ifPresent(tags -> read(cached, "@CacheTags", tags.value(), given));
            cached.annotation(EvictTags.class)
                    .filter(tags -> !CachedMethod.isNever(tags.condition()))
                    .ifPresent(tags -> read(cached, "@EvictTags", tags.value(), evicted));
        }
    }

    List<Finding> check(List<CachedMethod> checked) {
        List<Finding> findings = new ArrayList<>();
        for (Tag tag : given) {
            if (checked.contains(tag.cached) && joinsInVain(tag, evicted)) {
                findings.add(joined(tag));
            }
        }
        for (Tag tag : evicted) {
            if (!checked.contains(tag.cached)) {
                continue;
            }
            if (joinsInVain(tag, given)) {
                findings.add(joined(tag));
            } else if (given.stream().noneMatch(tag::canEqual) && (scan.seesEveryAnnotation() || isSlip(tag))) {
                findings.add(neverGiven(tag));
            }
        }
        return findings;
    }

    /** Where both sides join a collection, the whole collection may be what the tag stands for. */
    private static boolean joinsInVain(Tag tag, List<Tag> opposite) {
        List<Tag> matching = opposite.stream().filter(tag::canEqual).toList();
        boolean bothJoin = matching.stream().anyMatch(Tag::joinsMany);
        return tag.joinsMany
                && matching.stream()
                        .anyMatch(other -> !other.joinsMany && (!bothJoin || other.prefix.equals(tag.prefix)));
    }

    private boolean isSlip(Tag tag) {
        return given.stream().anyMatch(other -> other.prefix.regionMatches(true, 0, tag.prefix, 0, ALIKE));
    }

    private static Finding joined(Tag tag) {
        return Finding.Kind.TAG.warningAt(
                tag.cached,
                tag.subject + " joins a whole collection into one tag, so no tag of an element matches it.",
                "Make a tag for each element, as in \"#ids.![ '" + tag.prefix + "' + #this ]\".");
    }

    private Finding neverGiven(Tag tag) {
        List<String> known =
                given.stream().map(Tag::describe).distinct().sorted().toList();
        return Finding.Kind.TAG.warningAt(
                tag.cached,
                tag.subject + " evicts " + tag.describe() + ", which no @CacheTags can give, so it evicts nothing.",
                known.isEmpty()
                        ? "Add @CacheTags to the methods whose entries should go."
                        : "Use one of the tags that are given: " + String.join(", ", known) + ".");
    }

    private static void read(CachedMethod cached, String annotation, String[] expressions, List<Tag> into) {
        for (String expression : expressions) {
            String subject = ExpressionCheck.subject(annotation, expression);
            // ExpressionCheck reports what does not parse. Once corrected, that may be any tag.
            Optional<SyntaxTree> tree = StringUtils.hasText(expression) ? SyntaxTree.of(expression) : Optional.empty();
            if (tree.isPresent()) {
                read(cached, subject, tree.get().root(), into);
            } else {
                into.add(new Tag(cached, subject, "", Rest.ANYTHING, false));
            }
        }
    }

    private static void read(CachedMethod cached, String subject, SpelNode node, List<Tag> into) {
        List<SpelNode> steps = SyntaxTree.steps(node);
        if (node instanceof InlineList || node instanceof Elvis || node instanceof Ternary) {
            SyntaxTree.children(node).stream()
                    .skip(node instanceof Ternary ? 1 : 0)
                    .forEach(alternative -> read(cached, subject, alternative, into));
        } else if (steps.get(steps.size() - 1) instanceof Projection projection) {
            read(cached, subject, projection.getChild(0), into);
        } else if (!(node instanceof NullLiteral)) {
            into.add(tagOf(cached, subject, SyntaxTree.summands(node)));
        }
    }

    private static Tag tagOf(CachedMethod cached, String subject, List<SpelNode> summands) {
        StringBuilder prefix = new StringBuilder();
        Rest rest = Rest.NOTHING;
        boolean joinsMany = false;
        for (SpelNode summand : summands) {
            Class<?> type = ExpressionTypes.of(cached, summand).boxed();
            List<SpelNode> steps = SyntaxTree.steps(summand);
            joinsMany |= type.isArray()
                    || Collection.class.isAssignableFrom(type)
                    || steps.get(steps.size() - 1) instanceof Projection;
            if (rest == Rest.NOTHING && summand instanceof StringLiteral text) {
                prefix.append(text.getLiteralValue().getValue());
            } else if (rest == Rest.NOTHING) {
                rest = type == Long.class || type == Integer.class ? Rest.NUMBER : Rest.ANYTHING;
            }
        }
        return new Tag(cached, subject, prefix.toString(), rest, joinsMany && summands.size() > 1);
    }
}
