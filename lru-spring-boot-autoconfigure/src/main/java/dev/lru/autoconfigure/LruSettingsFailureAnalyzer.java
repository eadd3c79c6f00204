package dev.lru.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a bad setting and its fix in place of a stack trace. */
final class LruSettingsFailureAnalyzer extends AbstractFailureAnalyzer<LruSettingsException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, LruSettingsException cause) {
        return new FailureAnalysis(cause.problem(), cause.fix(), cause);
    }
}
