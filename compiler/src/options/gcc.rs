//! Names that gcc 12 knows. Knowing them too lets Gimlet refuse a misspelt or foreign one as gcc
//! does, which is how build systems find out what a compiler can do.
//!
//! In a list, `<n>` stands for a number, `<bytes>` for numbers joined by colons, any other `<word>`
//! for any text, and `a|b` after `=` for either value.

/// `-f`: the switches and settings of gcc's optimisers.
pub const OPTIMIZERS: &str = "\
    aggressive-loop-optimizations align-jumps align-jumps=<bytes> align-labels \
    align-labels=<bytes> align-loops align-loops=<bytes> allocation-dce auto-inc-dec bit-tests \
    branch-count-reg caller-saves code-hoisting combine-stack-adjustments compare-elim \
    conserve-stack cprop-registers crossjumping cse-follow-jumps cse-skip-blocks dce defer-pop \
    delete-dead-exceptions devirtualize devirtualize-at-ltrans devirtualize-speculatively dse \
    early-inlining expensive-optimizations force-addr forward-propagate function-cse gcse \
    gcse-after-reload gcse-las gcse-lm gcse-sm graphite graphite-identity guess-branch-probability \
    hoist-adjacent-loads if-conversion if-conversion2 indirect-inlining inline-functions \
    inline-functions-called-once inline-limit-<n> inline-limit=<n> inline-small-functions \
    ipa-bit-cp ipa-cp ipa-cp-alignment ipa-cp-clone ipa-icf ipa-icf-functions ipa-icf-variables \
    ipa-matrix-reorg ipa-modref ipa-profile ipa-pta ipa-pure-const ipa-ra ipa-reference \
    ipa-reference-addressable ipa-sra ipa-stack-alignment ipa-strict-aliasing ipa-struct-reorg \
    ipa-vrp ira-algorithm=CB|priority ira-hoist-pressure ira-loop-pressure \
    ira-region=one|all|mixed ira-share-save-slots ira-share-spill-slots ira-verbose=<n> \
    isolate-erroneous-paths-attribute isolate-erroneous-paths-dereference lifetime-dse \
    lifetime-dse=<n> limit-function-alignment live-range-shrinkage loop-block loop-flatten \
    loop-nest-optimize loop-optimize loop-parallelize-all loop-strip-mine loop-unroll-and-jam \
    lra-remat merge-all-constants merge-constants merge-debug-strings modulo-sched \
    modulo-sched-allow-regmoves move-loop-invariants move-loop-stores optimize-register-move \
    optimize-strlen partial-inlining peel-loops peephole peephole2 prefetch-loop-arrays \
    printf-return-value random-seed random-seed=<text> ree regmove rename-registers reorder-blocks \
    reorder-blocks-algorithm=simple|stc reorder-blocks-and-partition reorder-functions \
    rerun-cse-after-loop rerun-loop-opt reschedule-modulo-scheduled-loops \
    sched-critical-path-heuristic sched-dep-count-heuristic sched-group-heuristic sched-interblock \
    sched-last-insn-heuristic sched-pressure sched-rank-heuristic sched-spec \
    sched-spec-insn-heuristic sched-spec-load sched-spec-load-dangerous sched-stalled-insns \
    sched-stalled-insns-dep sched-stalled-insns-dep=<n> sched-stalled-insns=<n> sched-verbose=<n> \
    sched2-use-superblocks sched2-use-traces schedule-fusion schedule-insns schedule-insns2 \
    sel-sched-pipelining sel-sched-pipelining-outer-loops sel-sched-reschedule-pipelined \
    selective-scheduling selective-scheduling2 shrink-wrap shrink-wrap-separate \
    simd-cost-model=unlimited|dynamic|cheap|very-cheap split-ivs-in-unroller split-loops \
    split-paths split-wide-types split-wide-types-early ssa-backprop ssa-phiopt stdarg-opt \
    store-merging strength-reduce thread-jumps tracer tree-bit-ccp tree-builtin-call-dce tree-ccp \
    tree-ch tree-coalesce-inlined-vars tree-coalesce-vars tree-copy-prop tree-copyrename \
    tree-cselim tree-dce tree-dominator-opts tree-dse tree-forwprop tree-fre \
    tree-loop-distribution tree-loop-if-convert tree-loop-if-convert-stores tree-loop-im \
    tree-loop-ivcanon tree-loop-linear tree-loop-optimize tree-lrs tree-parallelize-loops=<n> \
    tree-partial-pre tree-phiprop tree-pta tree-reassoc tree-salias tree-sink tree-slsr \
    tree-sra tree-store-ccp tree-store-copy-prop tree-switch-conversion tree-tail-merge tree-ter \
    tree-vect-loop-version tree-vectorizer-verbose=<n> tree-vrp unit-at-a-time unroll-all-loops \
    unroll-completely-grow-size variable-expansion-in-unroller vect-cost-model \
    version-loops-for-strides web";

/// `-m`: extensions of the instruction set that Gimlet lacks.
pub const EXTENSIONS: &str = "\
    3dnow 3dnowa amx-bf16 amx-int8 amx-tile avx5124fmaps avx5124vnniw avx512bf16 avx512bitalg \
    avx512bw avx512cd avx512dq avx512er avx512f avx512fp16 avx512ifma avx512pf avx512vbmi \
    avx512vbmi2 avx512vl avx512vnni avx512vp2intersect avx512vpopcntdq avxvnni cldemote clflushopt \
    clwb clzero enqcmd fma4 fsgsbase gfni hle hreset kl lwp movdir64b movdiri mpx mwait mwaitx \
    pcommit pconfig pku prefetchwt1 prfchw ptwrite rdpid rtm serialize sgx shstk sse4a sse5 tbm \
    tsxldtrk uintr vaes vpclmulqdq waitpkg wbnoinvd widekl xop xsavec xsaveopt xsaves";

/// `-fdisable-`: gcc's passes, without their stage and number.
pub const PASSES: &str = "\
    adjust_alignment afdo alias alignments analyzer aprefetch asan asmcons auto_inc_dec backprop \
    barriers bbpart bbro bswap build_ssa_passes ccp cdce cddce cdtor ce cfg ch ch_vect cmpelim \
    combine comdats compgotos copyprop cp cplxlower cprop cprop_hardreg crited csa cse cse_local \
    cselim cunroll cunrolli dbr dce devirt dfinish dfinit dom dse dwarf ealias early_objsz \
    early_optimizations early_remat early_uninit eh eh_ranges ehcleanup ehdisp ehopt einline \
    emutls endbr_and_patchable_area esra ethread evrp expand fab feedback_fnsplit final fix_loops \
    fixup_cfg fnsplit fnsummary forwprop fre free-fnsummary fwprop gcse graphite hardcbr hardcmp \
    hoist icf ifcombine ifcvt iftoswitch increase_alignment init-regs inline into_cfglayout ira \
    isel isolate-paths ivcanon ivopts jump jump_after_combine laddress ldist lim linterchange \
    local-fnsummary local-pure-const loop loop2_doloop loop2_done loop2_init loop2_invariant \
    loop2_unroll loopdone loopinit lower lower_vaarg lr_shrinkage lsplit lversion mach mergephi \
    mode_sw modref no-opt no_loop nothrow nrv objsz odr opt_local_passes optimized outof_cfglayout \
    parloops pcom peephole phiopt phiprop post_ipa_warn postreload pre pro_and_epilogue profile \
    profile_estimate pta pure-const reassoc recip ree reginfo release_ssa reload remove_symbols \
    resx retslot rnreg rpad rtl rtl_dce sancov sanopt sccp sched sched_fusion shorten simdclone \
    simduid sincos single-use sink slp slsr sms split split-paths sra ssa stack static-var stdarg \
    store-merging store_motion strlen stv subreg switchconv switchlower tailc tailr targetclone \
    thread threadfull tracer tsan ubsan ud_dce uncprop uninit unrolljam unswitch vartrack veclower \
    vect visibility vregs vrp vtable-verify vzeroupper waccess walloca warn-printf web \
    whole-program widening_mul wrestrict zero_call_used_regs";

/// What `--param` sets.
pub const PARAMETERS: &str = "\
    align-loop-iterations align-threshold analyzer-bb-explosion-factor analyzer-max-constraints \
    analyzer-max-enodes-for-full-dump analyzer-max-enodes-per-program-point \
    analyzer-max-infeasible-edges analyzer-max-recursion-depth analyzer-max-svalue-depth \
    analyzer-min-snodes-for-call-summary asan-globals asan-instrument-allocas \
    asan-instrument-reads asan-instrument-writes asan-instrumentation-with-call-threshold \
    asan-memintrin asan-stack asan-use-after-return avg-loop-niter avoid-fma-max-bits \
    builtin-expect-probability builtin-string-cmp-inline-length case-values-threshold \
    comdat-sharing-probability constructive-interference-size \
    cxx-max-namespaces-for-diagnostic-help destructive-interference-size \
    dse-max-alias-queries-per-store dse-max-object-size early-inlining-insns evrp-mode \
    evrp-sparse-threshold evrp-switch-limit fsm-scale-path-blocks fsm-scale-path-stmts \
    gcse-after-reload-critical-fraction gcse-after-reload-partial-fraction \
    gcse-cost-distance-ratio gcse-unrestricted-cost ggc-min-expand ggc-min-heapsize \
    gimple-fe-computed-hot-bb-threshold graphite-allow-codegen-errors graphite-max-arrays-per-scop \
    graphite-max-nb-scop-params hash-table-verification-limit hot-bb-count-fraction \
    hot-bb-count-ws-permille hot-bb-frequency-fraction hwasan-instrument-allocas \
    hwasan-instrument-mem-intrinsics hwasan-instrument-reads hwasan-instrument-stack \
    hwasan-instrument-writes hwasan-random-frame-tag inline-heuristics-hint-percent \
    inline-min-speedup inline-unit-growth integer-share-limit ipa-cp-eval-threshold \
    ipa-cp-large-unit-insns ipa-cp-loop-hint-bonus ipa-cp-max-recursive-depth \
    ipa-cp-min-recursive-probability ipa-cp-profile-count-base ipa-cp-recursion-penalty \
    ipa-cp-recursive-freq-factor ipa-cp-single-call-penalty ipa-cp-unit-growth \
    ipa-cp-value-list-size ipa-jump-function-lookups ipa-max-aa-steps ipa-max-agg-items \
    ipa-max-loop-predicates ipa-max-param-expr-ops ipa-max-switch-predicate-bounds \
    ipa-sra-max-replacements ipa-sra-ptr-growth-factor ira-consider-dup-in-all-alts \
    ira-loop-reserved-regs ira-max-conflict-table-size ira-max-loops-num \
    iv-always-prune-cand-set-bound iv-consider-all-candidates-bound iv-max-considered-uses \
    jump-table-max-growth-ratio-for-size jump-table-max-growth-ratio-for-speed l1-cache-line-size \
    l1-cache-size l2-cache-size large-function-growth large-function-insns large-stack-frame \
    large-stack-frame-growth large-unit-insns lazy-modules lim-expensive \
    logical-op-non-short-circuit loop-block-tile-size loop-interchange-max-num-stmts \
    loop-interchange-stride-ratio loop-invariant-max-bbs-in-loop loop-max-datarefs-for-datadeps \
    loop-versioning-max-inner-insns loop-versioning-max-outer-insns \
    lra-inheritance-ebb-probability-cutoff lra-max-considered-reload-pseudos lto-max-partition \
    lto-max-streaming-parallelism lto-min-partition lto-partitions max-average-unrolled-insns \
    max-combine-insns max-completely-peel-loop-nest-depth max-completely-peel-times \
    max-completely-peeled-insns max-crossjump-edges max-cse-insns max-cse-path-length \
    max-cselib-memory-locations max-debug-marker-count max-delay-slot-insn-search \
    max-delay-slot-live-search max-dse-active-local-stores max-early-inliner-iterations \
    max-fields-for-field-sensitive max-find-base-term-values max-fsm-thread-length \
    max-fsm-thread-path-insns max-gcse-insertion-ratio max-gcse-memory max-goto-duplication-insns \
    max-grow-copy-bb-insns max-hoist-depth max-inline-functions-called-once-insns \
    max-inline-functions-called-once-loop-depth max-inline-insns-auto max-inline-insns-recursive \
    max-inline-insns-recursive-auto max-inline-insns-single max-inline-insns-size \
    max-inline-insns-small max-inline-recursive-depth max-inline-recursive-depth-auto \
    max-isl-operations max-iterations-computation-cost max-iterations-to-track \
    max-jump-thread-duplication-stmts max-last-value-rtl max-loop-header-insns \
    max-modulo-backtrack-attempts max-partial-antic-length max-peel-branches max-peel-times \
    max-peeled-insns max-pending-list-length max-pipeline-region-blocks max-pipeline-region-insns \
    max-pow-sqrt-depth max-predicted-iterations max-reload-search-insns \
    max-rtl-if-conversion-insns max-rtl-if-conversion-predictable-cost \
    max-rtl-if-conversion-unpredictable-cost max-sched-extend-regions-iters \
    max-sched-insn-conflict-delay max-sched-ready-insns max-sched-region-blocks \
    max-sched-region-insns max-slsr-cand-scan max-speculative-devirt-maydefs \
    max-ssa-name-query-depth max-store-chains-to-track max-stores-to-merge max-stores-to-sink \
    max-stores-to-track max-tail-merge-comparisons max-tail-merge-iterations max-tracked-strlens \
    max-tree-if-conversion-phi-args max-unroll-times max-unrolled-insns max-unswitch-insns \
    max-unswitch-level max-variable-expansions-in-unroller max-vartrack-expr-depth \
    max-vartrack-reverse-op-size max-vartrack-size max-vrp-switch-assertions min-crossjump-insns \
    min-inline-recursive-probability min-insn-to-prefetch-ratio min-loop-cond-split-prob \
    min-nondebug-insn-uid min-pagesize min-size-for-stack-sharing min-spec-prob \
    min-vect-loop-bound modref-max-accesses modref-max-adjustments modref-max-bases \
    modref-max-depth modref-max-escape-points modref-max-refs modref-max-tests openacc-kernels \
    openacc-privatization parloops-chunk-size parloops-min-per-thread parloops-schedule \
    partial-inlining-entry-probability predictable-branch-outcome prefetch-dynamic-strides \
    prefetch-latency prefetch-min-insn-to-mem-ratio prefetch-minimum-stride \
    profile-func-internal-id ranger-debug ranger-logical-depth relation-block-limit \
    rpo-vn-max-loop-depth sccvn-max-alias-queries-per-access scev-max-expr-complexity \
    scev-max-expr-size sched-autopref-queue-depth sched-mem-true-dep-cost sched-pressure-algorithm \
    sched-spec-prob-cutoff sched-state-edge-prob-cutoff selsched-insns-to-rename \
    selsched-max-lookahead selsched-max-sched-times simultaneous-prefetches \
    sink-frequency-threshold sms-dfa-history sms-loop-average-count-threshold sms-max-ii-factor \
    sms-min-sc sra-max-propagations sra-max-scalarization-size-Osize \
    sra-max-scalarization-size-Ospeed ssa-name-def-chain-limit ssp-buffer-size \
    stack-clash-protection-guard-size stack-clash-protection-probe-interval \
    store-merging-allow-unaligned store-merging-max-size switch-conversion-max-branch-ratio \
    threader-debug tm-max-aggregate-size tracer-dynamic-coverage tracer-dynamic-coverage-feedback \
    tracer-max-code-growth tracer-min-branch-probability tracer-min-branch-probability-feedback \
    tracer-min-branch-ratio tree-reassoc-width tsan-distinguish-volatile \
    tsan-instrument-func-entry-exit uninit-control-dep-attempts uninlined-function-insns \
    uninlined-function-time uninlined-thunk-insns uninlined-thunk-time unlikely-bb-count-fraction \
    unroll-jam-max-unroll unroll-jam-min-percent use-after-scope-direct-emission-threshold \
    use-canonical-types vect-epilogues-nomask vect-induction-float vect-inner-loop-cost-factor \
    vect-max-peeling-for-alignment vect-max-version-for-alias-checks \
    vect-max-version-for-alignment-checks vect-partial-vector-usage vrp1-mode vrp2-mode \
    x86-stlf-window-ninsns";
