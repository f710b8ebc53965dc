from django.urls import path

from sayso.server.allganize.views import inference

urlpatterns = [path("api/inference", inference)]
