package server

import (
	"net/http"
	"net/http/pprof"

	"github.com/gin-gonic/gin"
)

func (s *Server) opsHandler() http.Handler {
	router := newRouter(s.Logger, refuseInText)
	router.GET("/healthz", func(c *gin.Context) { c.String(http.StatusOK, "ok\n") })
	router.GET("/readyz", func(c *gin.Context) {
		if s.draining.Load() {
			refuseInText(c, http.StatusServiceUnavailable, "shutting down")
		} else if err := s.Ready(); err != nil {
			refuseInText(c, http.StatusServiceUnavailable, err.Error())
		} else {
			c.String(http.StatusOK, "ok\n")
		}
	})
	router.GET("/metrics", gin.WrapH(s.Metrics))
	if s.Profiling {
		router.GET("/debug/pprof/profile", gin.WrapF(pprof.Profile))
		router.GET("/debug/pprof/:name", gin.WrapF(pprof.Index))
	}
	return router
}
