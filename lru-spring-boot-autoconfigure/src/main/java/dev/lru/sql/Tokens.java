package dev.lru.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A stretch of a statement. Its top level is what stands outside any brackets. */
record Tokens(List<Token> all) {

    private static final Set<String> OPENING = Set.of("(", "[", "{");
    private static final Set<String> CLOSING = Set.of(")", "]", "}");

    static Set<String> words(String spaced) {
        return Set.of(spaced.strip().split("\\s+"));
    }

    int size() {
        return all.size();
    }

    /** Outside the stretch, {@link Token#END}. */
    Token at(int index) {
        return index >= 0 && index < all.size() ? all.get(index) : Token.END;
    }

    Tokens slice(int from, int to) {
        return new Tokens(all.subList(Math.min(from, to), to));
    }

    Tokens from(int index) {
        return slice(index, size());
    }

    boolean hasAny(Set<String> wanted) {
        return all.stream().anyMatch(token -> token.isAny(wanted));
    }

    /** The index after the token, or after the brackets that the token opens. */
    int after(int index) {
        int depth = 0;
        int next = index;
        do {
            Token token = at(next++);
            depth += token.isAny(OPENING) ? 1 : token.isAny(CLOSING) ? -1 : 0;
        } while (depth > 0 && next < size());
        return next;
    }

    /** The first index at the top level, from the start on, that has one of the words. The size if there is none. */
    int find(int start, Set<String> wanted) {
        int index = start;
        while (index < size() && !at(index).isAny(wanted)) {
            index = after(index);
        }
        return Math.min(index, size());
    }

    List<Tokens> split(String separator) {
        List<Tokens> parts = new ArrayList<>();
        Set<String> wanted = Set.of(separator);
        for (int start = 0; start < size(); ) {
            int end = find(start, wanted);
            parts.add(slice(start, end));
            start = end + 1;
        }
        return parts;
    }

    /** What stands in the round brackets, if these are the whole stretch. */
    @Nullable
    Tokens inBrackets() {
        return at(0).is("(") && at(size() - 1).is(")") && after(0) == size() ? slice(1, size() - 1) : null;
    }

    /** The index of the last part of the dotted name that begins at the index. */
    int endOfName(int index) {
        int last = index;
        while (at(last + 1).is(".") && at(last + 2).isName()) {
            last += 2;
        }
        return last;
    }
}
