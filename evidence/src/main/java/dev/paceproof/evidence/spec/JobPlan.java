package dev.paceproof.evidence.spec;

/** What a job adds to the sides, workload, policy and checks that every trial has. */
public sealed interface JobPlan permits JobPlan.Compare, Ablation, Qualification, JobPlan.CampaignRound, SearchPlan {
    JobPlan COMPARE = new Compare();

    /** A comparison adds nothing. A check of one server has this plan too. */
    record Compare() implements JobPlan {}

    /** A campaign's round is an ablation whose variants are the challengers and the leader. */
    record CampaignRound(Ablation ablation, Round round) implements JobPlan {}
}
