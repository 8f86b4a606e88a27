# Prometheus alert rules for Kedge. For the Prometheus Operator, put `groups` under the `spec` of
# a PrometheusRule.
groups:
  - name: kedge
    rules:
      - alert: KedgeBlockedTooLong
        expr: |
          max by (job, cause) (
            kedge_oldest_wait_seconds{actor="user", cause!~"paused|observe-only|difference-remains"}
          ) > 30 * 60
        labels:
          severity: warning
        annotations:
          summary: An object has been waiting on a person for over 30 minutes ({{ $labels.cause }}).
          description: Run `kedge status`, and `kedge explain {{ $labels.cause }}`.

      # The wait ends for a moment each hour, when the change is tried again.
      - alert: KedgeDifferenceRemains
        expr: |
          max by (job) (max_over_time(kedge_oldest_wait_seconds{cause="difference-remains"}[10m]))
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The cloud accepts a change, and the difference does not go away.
          description: Run `kedge status` to see the field. Something else may be changing it back.

      # An upgrade of several hops takes hours, and so does a create that fails again and again.
      - alert: KedgeNotSettling
        expr: max by (job, group, kind) (kedge_longest_unready_seconds) > 6 * 3600
        labels:
          severity: warning
        annotations:
          summary: A {{ $labels.kind }} has not been ready for over six hours.
          description: Run `kedge status`.

      - alert: KedgeHasNoLeader
        expr: max by (job) (kedge_leader) == 0 or absent(kedge_leader)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of Kedge runs the engine.
          description: Read the controller's log. Clusters keep running, and nothing changes them.
