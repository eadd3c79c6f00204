package dev.lru.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Shows a bad setting and its fix in place of a stack trace. It goes before Boot's report of a failed binding. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class LruSettingsFailureAnalyzer extends AbstractFailureAnalyzer<LruSettingsException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, LruSettingsException cause) {
        return new FailureAnalysis(cause.problem(), cause.fix(), cause);
    }
}
