"""The course's own pages, and the copies that learners are given."""
