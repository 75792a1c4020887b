package dev.paceproof.evidence.spec;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A spec as files hold it, where the keys that are set tell its job. The keys' order is part of a campaign's hash. */
record TrialSpecJson(
        String name,
        @Nullable Long seed,
        List<Side> sides,
        Workload workload,
        Policy policy,
        Checks checks,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AblationJson ablation,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Qualification qualification,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable TryPlan attempt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BisectPlan bisection,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable TunePlan tuning) {

    record AblationJson(
            int finalists,
            List<Ablation.Factor> factors,
            Map<String, Map<String, String>> levels,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Round round) {
        AblationJson(Ablation plan, @Nullable Round round) {
            this(plan.finalists(), plan.factors(), plan.levels(), round);
        }

        JobPlan plan() {
            Ablation plan = new Ablation(finalists, factors, levels);
            return round == null ? plan : new JobPlan.CampaignRound(plan, round);
        }
    }

    static TrialSpecJson of(TrialSpec spec) {
        AblationJson ablation = switch (spec.plan()) {
            case Ablation plan -> new AblationJson(plan, null);
            case JobPlan.CampaignRound plan -> new AblationJson(plan.ablation(), plan.round());
            case JobPlan.Compare _, Qualification _, SearchPlan _ -> null;
        };
        return new TrialSpecJson(
                spec.name(),
                spec.seed(),
                spec.sides(),
                spec.workload(),
                spec.policy(),
                spec.checks(),
                ablation,
                spec.plan() instanceof Qualification plan ? plan : null,
                spec.plan() instanceof TryPlan plan ? plan : null,
                spec.plan() instanceof BisectPlan plan ? plan : null,
                spec.plan() instanceof TunePlan plan ? plan : null);
    }

    TrialSpec spec() {
        return new TrialSpec(
                name,
                seed,
                sides,
                workload,
                policy,
                checks,
                ablation != null
                        ? ablation.plan()
                        : Stream.<@Nullable JobPlan>of(qualification, attempt, bisection, tuning)
                                .flatMap(Stream::ofNullable)
                                .findFirst()
                                .orElse(JobPlan.COMPARE));
    }
}
