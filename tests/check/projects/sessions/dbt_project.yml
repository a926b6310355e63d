name: sessions
profile: sessions
flags: {send_anonymous_usage_stats: false}
vars:
  idle_minutes: 30
models:
  sessions:
    +schema: web
