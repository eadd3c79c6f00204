package dev.lru.autoconfigure;

import dev.lru.audit.CacheAuditException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports the audit's findings without a stack trace. */
final class CacheAuditFailureAnalyzer extends AbstractFailureAnalyzer<CacheAuditException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, CacheAuditException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                "Apply each fix above. To start without a finding that has an id, add the id to lru.audit.ignore, or set lru.audit.enabled=false.",
                cause);
    }
}
