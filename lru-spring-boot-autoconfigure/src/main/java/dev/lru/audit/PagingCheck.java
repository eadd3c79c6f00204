package dev.lru.audit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.ResolvableType;
import org.springframework.expression.spel.SpelNode;
import org.springframework.util.StringUtils;

/** Finds a key that leaves out the page or the order which its method uses. It goes by name: Spring Data is optional. */
final class PagingCheck {

    private static final String DOMAIN = "org.springframework.data.domain.";
    private static final Set<String> PAGES = Set.of(DOMAIN + "Pageable", DOMAIN + "PageRequest");
    private static final Set<String> OTHERS = Set.of(DOMAIN + "Sort", DOMAIN + "Limit", DOMAIN + "ScrollPosition");

    private static final Set<Class<?>> NUMBERS = Set.of(int.class, Integer.class, long.class, Long.class);
    private static final Pattern NAMES_OF_NUMBERS =
            Pattern.compile("page(No|Num|Number|Index|Size)?|perPage|offset|limit|size");
    private static final List<String> PARTS = List.of("pageNumber", "pageSize", "sort");

    /** What each accessor of a page tells. Any other use is taken to tell everything. */
    private static final Map<String, List<String>> ACCESSORS = Map.of(
            "pagenumber", List.of("pageNumber"),
            "offset", List.of("pageNumber"),
            "pagesize", List.of("pageSize"),
            "sort", List.of("sort"),
            "sortor", List.of("sort"),
            "paged", List.of(),
            "unpaged", List.of());

    private PagingCheck() {}

    static List<Finding> check(CacheUse use) {
        List<Finding> findings = new ArrayList<>();
        if (!(use.operation() instanceof CacheableOperation) || !use.hasKeyExpression()) {
            return findings;
        }
        List<ResolvableType> parameters = use.cached().parameterTypes();
        String[] names = use.cached().parameterNames();
        for (int position = 0; position < parameters.size(); position++) {
            Class<?> type = parameters.get(position).toClass();
            boolean isPage = PAGES.contains(type.getName());
            String name = names != null && position < names.length ? names[position] : "";
            boolean isNumber =
                    NUMBERS.contains(type) && NAMES_OF_NUMBERS.matcher(name).matches();
            if (!isPage && !isNumber && !OTHERS.contains(type.getName())) {
                continue;
            }
            Set<String> missing = new TreeSet<>(isNumber ? PARTS : usedByTheMethod(use.cached(), position));
            // A condition may admit one page only, as "#page.pageNumber == 0" does.
            for (String expression : List.of(
                    use.operation().getKey(), use.operation().getCondition(), CachedMethod.unless(use.operation()))) {
                readBy(expression, use.cached(), position).forEach(missing::remove);
            }
            if (!missing.isEmpty()) {
                boolean whole = !isPage || missing.size() == PARTS.size();
                findings.add(Finding.Kind.PAGING.warningAt(
                        use.cached(),
                        ExpressionCheck.subject("key", use.operation().getKey()) + " leaves out "
                                + (whole ? "" : "the " + String.join(" and ", missing) + " of ") + "the "
                                + (isNumber ? "argument '" + name + "'" : type.getSimpleName())
                                + ", so calls that differ only there share one entry.",
                        "Put the whole argument in the key, as in key = \"{..., #p" + position
                                + "}\", or remove the key."));
            }
        }
        return findings;
    }

    private static List<String> usedByTheMethod(CachedMethod cached, int position) {
        MethodBody uses;
        try {
            uses = ClassFileReader.usesOfParameter(cached.method(), position);
        } catch (IOException noClassFile) {
            return List.of();
        }
        if (uses == null || uses.passesThis()) {
            return PARTS;
        }
        return uses.calls().stream()
                .flatMap(call -> partsToldBy(call.signature()).stream())
                .toList();
    }

    private static List<String> readBy(String expression, CachedMethod cached, int position) {
        if (!StringUtils.hasText(expression)) {
            return List.of();
        }
        SyntaxTree tree = SyntaxTree.of(expression).orElse(null);
        if (tree == null || tree.readsArgs()) {
            return PARTS;
        }
        List<String> parts = new ArrayList<>();
        for (List<SpelNode> path : tree.paths()) {
            String variable = SyntaxTree.variableName(path.get(0));
            if (cached.variables().getOrDefault(variable, -1) == position) {
                parts.addAll(path.size() == 1 ? PARTS : partsToldBy(path.get(1).toStringAST()));
            }
        }
        return parts;
    }

    private static List<String> partsToldBy(String accessor) {
        return ACCESSORS.getOrDefault(accessor.replaceAll("^(get|is)|\\(.*", "").toLowerCase(Locale.ROOT), PARTS);
    }
}
