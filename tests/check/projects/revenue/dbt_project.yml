name: revenue
profile: revenue
flags: {send_anonymous_usage_stats: false}
